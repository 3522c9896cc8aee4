// What one invocation is given: ports that can be slow, can fail, and can kill their function.
import { SharedSessions } from '../../functions/lifecycle/endpoints/sessions.ts';
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { Http } from '../../functions/platforms/http.ts';
import { adapters } from '../../functions/platforms/index.ts';

export class Crash extends Error {
  name = 'Sandbox.Crashed';
}

/** Hides the text from a search for secrets, and is the same on every run. */
const encryptor = {
  encrypt: async (text, context) => Buffer.from(`${context} ${text}`).toString('base64'),
  async decrypt(encrypted, context) {
    const text = Buffer.from(encrypted, 'base64').toString();
    if (!text.startsWith(`${context} `)) throw new Error(`This was not encrypted as ${context}.`);
    return text.slice(context.length + 1);
  },
};

/** A function that has crashed can do nothing more, whatever its code goes on to try. */
export function servicesFor(name, life, { clock, chance, faults, checks, cloud, ledger, hookServers }) {
  const { table, executions } = cloud;
  const mayDie = (where) => {
    life.isOver ||= where && faults.strikes('crash', `of ${name} ${where}`);
    if (life.isOver) throw new Crash();
  };
  /** `describe` names a change. A crash around a read is the same as one around the changes on either side. */
  const port =
    (work, describe = () => undefined) =>
    async (...given) => {
      const what = describe(...given);
      mayDie(what && `before ${what}`);
      const result = await work(...given);
      mayDie(what && `after ${what}`);
      return result;
    };
  const slowPort = (work, describe = undefined) =>
    port(async (...given) => {
      await clock.sleep(chance.of(name).between(1, 30));
      mayDie();
      return work(...given);
    }, describe);

  async function put(item) {
    const isWritten = await table.put(item);
    if (isWritten) checks.afterWrite(item);
    return isWritten;
  }
  const store = openStore(
    {
      get: slowPort((key) => table.get(key)),
      query: slowPort((pk, range) => table.query(pk, range)),
      search: slowPort((index, pk, range) => table.search(index, pk, range)),
      put: slowPort(put, ({ sk }) => `writing ${sk}`),
      remove: slowPort(
        (key) => table.remove(key),
        ({ pk }) => `removing from ${pk}`,
      ),
    },
    clock,
  );

  function start(workflow, execution, ticket) {
    if (executions.statusOf(workflow, execution) === 'missing' && !faults.strikes('lost-start', execution))
      executions.start(workflow, execution, { ticket });
  }
  function publish(events) {
    const accepted = events.filter(() => !faults.strikes('bus-refuses'));
    cloud.published.push(...accepted);
    checks.leaves(accepted);
    accepted.filter(({ type }) => type.startsWith('lease.')).forEach(handToNotify);
    return accepted.map(({ id }) => id);
  }
  function handToNotify(event) {
    if (faults.strikes('lost-delivery', event.type)) return;
    cloud.invoke('notify', event).catch(() => {});
    if (faults.strikes('repeated-delivery', event.type)) cloud.invoke('notify', event).catch(() => {});
  }
  function deliver(event) {
    if (faults.strikes('webhook-down', event.type)) throw new Error('it answered 503');
    ledger.notices.push({ event, at: clock.time });
    return { status: 200 };
  }
  const log = (level) => (message, fields) => life.isOver || checks.logged(level, message, fields);

  const sessions = new Map();
  return {
    config: cloud.config,
    clock,
    store,
    encryptor,
    randomId: () => `id-${cloud.ids++}`,
    log: { info: log('info'), error: log('error') },
    workflows: {
      start: slowPort(start, () => 'starting'),
      statusOf: slowPort((workflow, execution) => executions.statusOf(workflow, execution)),
    },
    bus: { publish: slowPort(publish, () => 'publishing') },
    workers: {
      notify: slowPort(handToNotify, () => 'handing out'),
      refresh: slowPort(
        (job) => void cloud.invoke('refresh', job).catch(() => {}),
        () => 'handing out',
      ),
    },
    notifiers: { deliver: slowPort(deliver, () => 'delivering'), deadLetter: slowPort(() => {}) },
    hooks: {
      apiUrl: () => 'https://tenure.example.com',
      call: slowPort(
        (_, message) => hookServers.receive(message),
        () => 'calling a hook',
      ),
    },
    connect(endpoint, subject) {
      const transport = port(
        cloud.networks[endpoint.name],
        ({ method }) => method !== 'GET' && `a ${method}`,
      );
      if (!sessions.has(endpoint))
        sessions.set(
          endpoint,
          new SharedSessions({ store, encryptor, clock }, async (given) => given, endpoint),
        );
      return adapters[endpoint.platform](
        new Http(endpoint, transport, clock),
        sessions.get(endpoint),
        subject,
      );
    },
  };
}
