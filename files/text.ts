import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '../model/problem.ts';

/** A file cannot be used as it is. The message names the file, and the line where there is one. */
export class InvalidFile extends Error {
  override readonly name = 'InvalidFile';
}

const MIB = 1024 * 1024;
export const LARGEST_FILE_BYTES = MIB;

const reasons: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'You may not read this file.',
};

/** Reads a text file as editors save it: UTF-8 or, as from PowerShell, UTF-16. */
export function readText(file: string, mostBytes = LARGEST_FILE_BYTES): string {
  const bytes = readStart(file, mostBytes + 1);
  if (bytes.length > mostBytes)
    throw new InvalidFile(`${file}: The file is larger than the limit of ${mostBytes / MIB} MiB.`);
  // Excel's plain CSV is in a code page that the file does not name, and a wrong guess would change people's names.
  const advice = /\.([ct]sv|xlsx?|ods)$/i.test(file)
    ? 'In the spreadsheet program, choose Save As and the type "CSV UTF-8".'
    : 'Save it as UTF-8.';
  const notText = new InvalidFile(
    `${file}: The file is not UTF-8, nor UTF-16 with a byte-order mark. ${advice}`,
  );
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw notText;
  }
  if (text.includes('\0')) throw notText;
  return text;
}

/** Reads no further than `most`, so that a huge file or an endless pipe is refused at once. */
function readStart(file: string, most: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    const buffer = Buffer.alloc(most);
    let length = 0;
    for (;;) {
      const read = readSync(descriptor, buffer, length, most - length, null);
      if (read === 0) return buffer.subarray(0, length);
      length += read;
    }
  } catch (error) {
    throw new InvalidFile(
      `${file}: ${reasons[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)}`,
    );
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
