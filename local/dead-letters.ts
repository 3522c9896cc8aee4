import { appendFileSync, renameSync, statSync, truncateSync } from 'node:fs';
import path from 'node:path';

/** A receiver that stays down would otherwise fill the disk. The events themselves stay in the audit trail. */
export const LARGEST_DEAD_LETTER_FILE_BYTES = 8 * 1024 * 1024;

/** Stands in for the dead-letter queue: one line of JSON for each event that could not be delivered. */
export function addDeadLetter(folder: string, text: string): void {
  const file = path.join(folder, 'dead-letters.jsonl');
  const sizeNow = () => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (sizeNow() >= LARGEST_DEAD_LETTER_FILE_BYTES)
    renameSync(file, path.join(folder, 'dead-letters.1.jsonl'));

  const before = sizeNow();
  try {
    appendFileSync(file, `${text}\n`, { mode: 0o600 });
  } catch (error) {
    // Half a line would spoil the next one too.
    if (sizeNow() > before) truncateSync(file, before);
    throw error;
  }
}
