import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { inspect } from 'node:util';
import type { Terminal } from '../terminal.ts';

/** Call it before saying that anything is ready, so that no signal comes too early. */
export function whenStopped(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => resolve());
  });
}

export async function inTemporaryFolder(work: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(path.join(tmpdir(), 'tenure-'));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** One JSON object to a line, as on Lambda. */
export function logTo(terminal: Terminal) {
  const write = (level: string) => (message: string, fields: Record<string, unknown>) =>
    terminal.say(
      JSON.stringify({ level, message, ...fields }, (_, value: unknown) =>
        value instanceof Error ? (value.stack ?? inspect(value)) : value,
      ),
    );
  return { info: write('INFO'), error: write('ERROR') };
}

export function explainStartFailure(error: unknown): never {
  const { code, port } = error as { code?: string; port?: number };
  if (code === 'EADDRINUSE')
    throw new Error(`Port ${port ?? ''} is in use. Choose another with --port; 0 picks a free one.`);
  throw error;
}
