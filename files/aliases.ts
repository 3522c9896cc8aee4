// The parser's own limit refuses the 100th machine that shares settings, and lets aliases of empty lists multiply.
import { type Document, isAlias, isCollection, isNode, isPair } from 'yaml';
import { InvalidFile, LARGEST_FILE_BYTES } from './text.ts';

const MOST_ALIASES = 5000;

/** Refuses aliases that would repeat more than a file may hold, without writing any of them out. */
export function checkAliases(documents: Document[], at: (offset: number) => string): void {
  const sizes = new Map<string, number>();
  let [aliases, repeated] = [0, 0];

  function sizeOf(node: unknown): number {
    if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
    if (!isNode(node)) return 0;
    if (isAlias(node)) {
      const size = sizes.get(node.source) ?? 0;
      repeated += size;
      if (++aliases <= MOST_ALIASES && repeated <= LARGEST_FILE_BYTES) return size;
      const limit = aliases > MOST_ALIASES ? `number more than ${MOST_ALIASES}` : 'repeat more than 1 MiB';
      throw new InvalidFile(`${at(node.range?.[0] ?? 0)}: The file’s aliases ${limit}, which is the limit.`);
    }
    // An alias inside its own anchor never ends.
    if (node.anchor) sizes.set(node.anchor, Infinity);
    const parts: unknown[] = isCollection(node) ? node.items : [];
    const own = isCollection(node) ? 2 : String(node.value).length + 2;
    const size = parts.reduce<number>((sum, part) => sum + sizeOf(part), own);
    if (node.anchor) sizes.set(node.anchor, size);
    return size;
  }
  for (const { contents } of documents) sizeOf(contents);
}
