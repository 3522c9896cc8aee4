import { startSimulator } from '../../simulator/index.ts';
import { afterTest, temporaryFolder } from './cleanup.ts';
import { jsonApi } from './http.ts';

/** The simulator's control routes: what is really there, and what others do to it. */
export function controlsOf(control) {
  const api = jsonApi(control);
  async function post(path, body) {
    const answer = await api.post(path, body);
    if (answer.status !== 200) throw new Error(`The simulator refused ${path}: ${answer.body.message}`);
  }
  const journal = async () => (await api.get('/journal')).body;
  return {
    journal,
    set: (settings) => post('/settings', settings),
    outside: (id, what, more = {}) => post('/outside', { id, do: what, ...more }),
    inventory: async (kind = undefined) =>
      (await api.get('/inventory')).body.items.filter((item) => item.kind === (kind ?? item.kind)),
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
  });
  afterTest(() => running.close());
  return { ...running, ...controlsOf(running.control) };
}
