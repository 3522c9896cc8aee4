import { sharedNetwork } from '../../simulator/azure/seed.ts';
import { startSimulator } from '../../simulator/index.ts';
import { afterTest, temporaryFolder } from './cleanup.ts';
import { jsonApi } from './http.ts';
import { fetchDirectly, serveOnLoopback } from './loopback.ts';

/** The simulator's control routes: what is really there, and what others do to it. */
export function controlsOf(control, reach = fetch) {
  const api = jsonApi(control, {}, reach);
  async function post(path, body) {
    const answer = await api.post(path, body);
    if (answer.status !== 200) throw new Error(`The simulator refused ${path}: ${answer.body.message}`);
  }
  const journal = async () => (await api.get('/journal')).body;
  const everything = async () => (await api.get('/inventory')).body.items;
  return {
    journal,
    set: (settings) => post('/settings', settings),
    outside: (id, what, more = {}) => post('/outside', { id, do: what, ...more }),
    everything,
    /** Without what was there at the start. */
    inventory: async (kind = undefined) =>
      (await everything()).filter(
        (item) => item.kind === (kind ?? item.kind) && item.id !== sharedNetwork.id.toLowerCase(),
      ),
    /** The kinds of the tasks that the platforms have started, in order. */
    tasks: async () => (await journal()).tasks.map(({ kind }) => kind),
    requests: async (method, part) =>
      (await journal()).requests.filter(
        (request) => request.method === method && request.path.includes(part),
      ),
  };
}

export async function simulator(clock, { settings = {}, tls = false } = {}) {
  const running = await startSimulator({
    folder: temporaryFolder(),
    clock: clock.milliseconds,
    seed: expect.getState().currentTestName,
    settings: { taskMs: 1500, ...settings },
    tls,
    listen: serveOnLoopback,
  });
  afterTest(() => running.close());
  return { ...running, ...controlsOf(running.control, fetchDirectly) };
}
