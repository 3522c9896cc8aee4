import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type * as z from 'zod';

export const code = (text: string) => `\`${text}\``;

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

/** `source` is where to change what it says. */
export function page(title: string, source: string, ...parts: string[]): string {
  const notice = `<!-- npm run docs writes this page from ${source}. -->`;
  return `${[`# ${title}`, notice, ...parts]
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n')}\n`;
}

export const notesFile = (name: string) => `reference/notes/${name}.yaml`;

export function readNotes<Notes>(name: string, schema: z.ZodType<Notes>): Notes {
  return schema.parse(parse(readFileSync(notesFile(name), 'utf8')));
}
