import { homedir } from 'node:os';
import path from 'node:path';

/** Where the command line keeps things of one kind between runs. They hold tokens. */
export function stateFolder(env: NodeJS.ProcessEnv, kind: 'running' | 'logins'): string {
  return path.join(env.XDG_STATE_HOME ?? path.join(homedir(), '.local', 'state'), 'tenure', kind);
}
