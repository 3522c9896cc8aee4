// One private file for each service that this person has signed in to.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { SignIn } from '../../model/sign-in.ts';
import { stateFolder } from '../state-folder.ts';

const Login = z.object({
  url: z.string(),
  signIn: SignIn,
  startedAt: z.number(),
  token: z.string(),
  expiresAt: z.number(),
  refreshToken: z.string().optional(),
});
export type Login = z.infer<typeof Login>;

export class SavedLogins {
  private readonly folder: string;

  constructor(env: NodeJS.ProcessEnv) {
    this.folder = stateFolder(env, 'logins');
  }

  /** The newest first. */
  all(): Login[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => read(path.join(this.folder, name)) ?? [])
      .sort((a, b) => b.startedAt - a.startedAt);
  }

  get(url: string): Login | undefined {
    return read(this.fileFor(url));
  }

  /** In two moves, so that a command running beside this one never reads half a file. */
  save(login: Login): void {
    const file = this.fileFor(login.url);
    const draft = `${file}.${process.pid}`;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(draft, JSON.stringify(login), { mode: 0o600 });
    renameSync(draft, file);
  }

  remove(url: string): void {
    rmSync(this.fileFor(url), { force: true });
  }

  private fileFor(url: string): string {
    return path.join(this.folder, `${createHash('sha256').update(url).digest('hex').slice(0, 32)}.json`);
  }
}

/** A damaged file is no login, and the next one replaces it. */
function read(file: string): Login | undefined {
  try {
    return Login.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}
