// A running `tenure local` leaves a note, so that other commands find it without --url and --token.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stateFolder } from './state-folder.ts';

export interface RunningService {
  url: string;
  token: string;
  pid: number;
  startedAt: number;
}

/** Answers with the function that takes the note away again. */
export function announce({ url, token }: { url: string; token: string }, env: NodeJS.ProcessEnv): () => void {
  const { pid } = process;
  const file = path.join(stateFolder(env, 'running'), `${pid}.json`);
  try {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify({ url, token, pid, startedAt: Date.now() }), { mode: 0o600 });
  } catch {
    // With no home to write to, --url and --token still work.
    return () => undefined;
  }
  return () => rmSync(file, { force: true });
}

/** The newest first. */
export function runningServices(env: NodeJS.ProcessEnv): RunningService[] {
  const folder = stateFolder(env, 'running');
  const notes = existsSync(folder) ? readdirSync(folder) : [];
  return notes
    .flatMap((note) => readIfAlive(path.join(folder, note)))
    .sort((a, b) => b.startedAt - a.startedAt);
}

function readIfAlive(file: string): RunningService[] {
  try {
    const service = JSON.parse(readFileSync(file, 'utf8')) as RunningService;
    // Signal 0 only asks whether the process exists.
    process.kill(service.pid, 0);
    return [service];
  } catch {
    return [];
  }
}
