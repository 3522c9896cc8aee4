import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { InvalidFile } from '../files/text.ts';
import { cannotWrite, isDiskFull } from './disk-errors.ts';

const KEY_BYTES = 32;

export interface DataFolder {
  tablePath: string;
  /** Encrypts secrets and signs tokens. The table's secrets cannot be read without it. */
  key: Buffer;
  /** Whether the last process to use the folder died without closing it. */
  crashed: boolean;
  close(): void;
}

export function openDataFolder(folder: string): DataFolder {
  try {
    return layOut(folder);
  } catch (error) {
    throw isDiskFull(error) ? cannotWrite(folder, error) : error;
  }
}

function layOut(folder: string): DataFolder {
  const [keyFile, tablePath, inUseMark] = [
    path.join(folder, 'key'),
    path.join(folder, 'table'),
    path.join(folder, 'in-use'),
  ];
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  if (!existsSync(keyFile)) {
    if (existsSync(tablePath))
      throw new InvalidFile(`${keyFile}: It is missing, and the table is encrypted with it. Restore it.`);
    // In two moves, so that a crash cannot leave half a key.
    writeFileSync(`${keyFile}.new`, randomBytes(KEY_BYTES), { mode: 0o600, flush: true });
    renameSync(`${keyFile}.new`, keyFile);
  }
  const key = readFileSync(keyFile);
  if (key.length !== KEY_BYTES) throw new InvalidFile(`${keyFile}: It is damaged. Restore it from a backup.`);

  // The folder may be one that others can enter, and what was restored from a backup may have lost its modes.
  mkdirSync(tablePath, { recursive: true });
  chmodSync(tablePath, 0o700);
  chmodSync(keyFile, 0o600);

  const crashed = existsSync(inUseMark);
  writeFileSync(inUseMark, '', { mode: 0o600 });
  return { tablePath, key, crashed, close: () => rmSync(inUseMark, { force: true }) };
}
