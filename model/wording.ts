import { distance } from 'fastest-levenshtein';

const MOST_NAMES_SHOWN = 12;
const LONGEST_COMPARED = 100;

/** `"a", "b" and 3 more` */
export function listOf(names: readonly string[], most = MOST_NAMES_SHOWN): string {
  if (names.length === 0) return 'none';
  const shown = names.slice(0, most).map((name) => `"${name}"`);
  const more = names.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The names that `typed` may have been meant as, the likeliest first. */
export function closeNames(typed: string, names: readonly string[]): string[] {
  const wanted = typed.slice(0, LONGEST_COMPARED).toLowerCase();
  const allowed = wanted.length < 4 ? 1 : Math.max(2, Math.floor(wanted.length / 3));
  return [...new Set(names)]
    .map((name) => ({ name, lower: name.toLowerCase() }))
    .map(({ name, lower }) => ({
      name,
      edits: distance(wanted, lower),
      overlaps: wanted.length > 2 && (lower.includes(wanted) || wanted.includes(lower)),
    }))
    .filter(({ edits, overlaps }) => overlaps || edits <= allowed)
    .sort((a, b) => a.edits - b.edits)
    .map(({ name }) => name);
}

/** A sentence that offers the close names or, when none is close, all of them. */
export function suggest(typed: string, names: readonly string[]): string {
  const close = closeNames(typed, names).slice(0, 5);
  if (close.length > 0) return `Did you mean ${close.map((name) => `"${name}"`).join(' or ')}?`;
  return names.length > 0 ? `Choose from ${listOf(names)}.` : 'There are none.';
}

/** Ends a platform's words as a sentence, so that ours can follow them. */
export function sentence(text: string): string {
  const trimmed = text.trim();
  return /[.!?]$/.test(trimmed) ? trimmed : `${trimmed}.`;
}

/** A time to the second, in a form that can be pasted into a command. */
export function timeText(time: string): string {
  return `${time.slice(0, 19)}Z`;
}

export function memoryText(memoryMb: number): string {
  return `${Number((memoryMb / 1024).toFixed(3))} GB`;
}

export function diskSizeText(sizeGb: number): string {
  return sizeGb > 0 ? `${sizeGb} GB` : 'unknown size';
}

/** The value of a field of a plan or of drift, with its unit if it has one. */
export function amountText(field: string, value: string | number | boolean | null): string {
  if (typeof value === 'number' && field === 'memoryMb') return memoryText(value);
  return typeof value === 'number' && field.endsWith('sizeGb') ? `${value} GB` : String(value);
}

const fieldsInWords = new Map([
  ['cpus', 'the number of CPUs'],
  ['memoryMb', 'the memory'],
]);

/** A field as plans and drift name it, such as `disks.data.sizeGb`, for the middle of a sentence. */
export function fieldInWords(field: string): string {
  const [, disk, size] = /^disks\.(.+?)(\.sizeGb)?$/.exec(field) ?? [];
  if (disk) return `${size ? 'the size of ' : ''}the disk ${disk}`;
  if (field.startsWith('inputs.')) return `the input ${field.slice('inputs.'.length)}`;
  return fieldsInWords.get(field) ?? `the ${field}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
