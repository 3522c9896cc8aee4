import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { afterTest } from '../support/cleanup.ts';
import { jsonApi } from '../support/http.ts';

export const local = ['local', '--config', 'tenure.yaml', '--data', 'data', '--port', '0'];

/** The built `tenure local`, in a process whose files or heap are kept small. */
export async function startConfined(folder, { fileBlocks = 'unlimited', heapMb = 2048 }) {
  const command = [
    process.execPath,
    `--max-old-space-size=${heapMb}`,
    path.resolve('dist/tenure.js'),
    ...local,
  ];
  const child = spawn('sh', ['-c', `ulimit -f ${fileBlocks} && exec "$@" --json`, 'sh', ...command], {
    cwd: folder,
    env: { ...process.env, XDG_STATE_HOME: folder },
  });
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]).then(([[code], err]) => ({
    code,
    err,
  }));
  afterTest(() => (child.kill(), ended));
  const [line] = await once(createInterface(child.stdout), 'line');
  const { url, token } = JSON.parse(line);
  return { api: jsonApi(url, { authorization: `Bearer ${token}` }), ended };
}
