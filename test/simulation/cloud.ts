// The real handlers and state machines, on ports that can be slow, can fail, and can kill their function.
import { apiHandler } from '../../functions/handlers/api/handler.ts';
import { stepHandler, tickHandler } from '../../functions/handlers/tasks.ts';
import { SharedSessions } from '../../functions/lifecycle/sessions.ts';
import { openStore } from '../../functions/lifecycle/store.ts';
import { Http } from '../../functions/platforms/http.ts';
import { adapters } from '../../functions/platforms/index.ts';
import { Engine } from '../../local/engine.ts';
import { definitions } from '../../statemachines/index.ts';
import { MemoryTable } from './memory-table.ts';
import { networkTo } from './network.ts';

const handlers = { api: apiHandler, step: stepHandler, tick: tickHandler };

class Crash extends Error {
  name = 'Sandbox.Crashed';
}

/** Hides the text from a search for secrets, and is the same on every run. */
const sealer = {
  seal: async (text) => Buffer.from(text).toString('base64'),
  open: async (sealed) => Buffer.from(sealed, 'base64').toString(),
};

/** The engine would wait between retries on the real clock. */
const withoutRetryWaits = (definition) =>
  JSON.parse(JSON.stringify(definition), (key, value) => (key === 'IntervalSeconds' ? 0 : value));

export class Cloud {
  published = [];
  timedOut = new Set();
  started = [];
  steps = [];
  ids = 0;

  /** `watcher` hears of every write, platform call and piece of text that leaves a function. */
  constructor(scene, watcher) {
    Object.assign(this, scene, { watcher });
    const { clock, chance, faults, platforms } = scene;
    this.table = new MemoryTable((catchUp) =>
      clock.after(faults.strikes('stale-index') ? chance.between(100, 3000) : 0, catchUp),
    );
    const afterCall = (isChange) => watcher.afterCall(isChange);
    this.networks = Object.fromEntries(
      platforms.map((platform) => [platform.name, networkTo(platform, { ...scene, afterCall })]),
    );
    const endpoints = platforms.map(({ name, endpoint, credentials }) => ({
      ...endpoint,
      name,
      url: `https://${name}.example.com`,
      credentials,
      concurrency: 2,
      timeoutSeconds: 5,
      settleSeconds: 3,
    }));
    this.config = { endpoints, admins: ['admins'] };

    const machines = Object.entries(definitions({ admit: 'admit', step: 'step' }));
    this.engine = new Engine(
      new Map(machines.map(([name, definition]) => [name, withoutRetryWaits(definition)])),
      clock,
      (name, event) => {
        if (event.stage) this.steps.push(event);
        if (faults.strikes('step-twice', event.stage)) this.invoke(name, this.twinOf(event)).catch(() => {});
        return this.invoke(name, event);
      },
    );
  }

  /** The same step, or an earlier one of its deployment with its old input, as a redrive brings. */
  twinOf(event) {
    if (!event.stage || this.chance.happens(0.5)) return event;
    return this.chance.pick(this.steps.filter(({ ticket }) => ticket.deployment === event.ticket.deployment));
  }

  /** Answers nothing if the function died. */
  async request(method, target, body = undefined, headers = {}) {
    const [path, rawQueryString = ''] = `/v1${target}`.split('?');
    const authorizer = { jwt: { claims: { sub: 'user', groups: ['admins'] } } };
    const event = {
      version: '2.0',
      rawQueryString,
      headers,
      body: JSON.stringify(body),
      requestContext: { http: { method, path }, authorizer },
    };
    const response = await this.invoke('api', event).catch(() => undefined);
    return response && { status: response.statusCode, body: JSON.parse(response.body) };
  }

  async invoke(name, event) {
    const life = { isOver: false };
    if (name !== 'api') this.watcher.leaves(event);
    const result = await handlers[name](this.servicesFor(name, life))(event, {});
    if (life.isOver) throw new Crash();
    this.watcher.leaves(result);
    return result;
  }

  /** A function that has crashed can do nothing more, whatever its code goes on to try. */
  servicesFor(name, life) {
    const { clock, chance, faults, table, engine, watcher } = this;
    const mayDie = (where) => {
      life.isOver ||= where && faults.strikes('crash', `of ${name} ${where}`);
      if (life.isOver) throw new Crash();
    };
    const port =
      (work, describe = () => undefined) =>
      async (...given) => {
        const what = describe(...given);
        mayDie(what && `before ${what}`);
        const result = await work(...given);
        mayDie(what && `after ${what}`);
        return result;
      };
    const slowly =
      (work) =>
      async (...given) => {
        await clock.sleep(chance.between(1, 30));
        mayDie();
        return work(...given);
      };
    const put = async (item) => {
      const isWritten = await table.put(item);
      if (isWritten) watcher.afterWrite(item);
      return isWritten;
    };
    const store = openStore({
      ...Object.fromEntries(
        ['get', 'query', 'search', 'remove'].map((method) => [
          method,
          port(slowly(table[method].bind(table))),
        ]),
      ),
      put: port(slowly(put), ({ sk }) => `writing ${sk}`),
    });

    const start = (workflow, execution, ticket) => {
      if (engine.find(Engine.executionArn(workflow, execution)) || faults.strikes('lost-start', execution))
        return;
      this.started.push(engine.start(workflow, execution, JSON.stringify({ ticket })));
    };
    const statusOf = (workflow, execution) => {
      const found = engine.find(Engine.executionArn(workflow, execution));
      if (!found) return 'missing';
      if (found.status === 'RUNNING') return 'running';
      return found.status === 'ABORTED' && !this.timedOut.has(found) ? 'stopped' : 'ended';
    };
    const publish = (events) => {
      const accepted = events.filter(() => !faults.strikes('bus-refuses'));
      this.published.push(...accepted);
      watcher.leaves(accepted);
      return accepted.map(({ id }) => id);
    };
    const log = (level) => (message, fields) => life.isOver || watcher.logged(level, message, fields);

    const sessions = new Map();
    return {
      config: this.config,
      clock,
      store,
      sealer,
      randomId: () => `id-${this.ids++}`,
      log: { info: log('info'), error: log('error') },
      workflows: { start: port(slowly(start), () => 'starting'), statusOf: port(slowly(statusOf)) },
      bus: { publish: port(slowly(publish), () => 'publishing') },
      connect: (endpoint, subject) => {
        const transport = port(
          this.networks[endpoint.name],
          ({ method }) => method !== 'GET' && `a ${method}`,
        );
        if (!sessions.has(endpoint))
          sessions.set(
            endpoint,
            new SharedSessions({ store, sealer, clock }, async (given) => given, endpoint),
          );
        return adapters[endpoint.platform](
          new Http(endpoint, transport, clock),
          sessions.get(endpoint),
          subject,
        );
      },
    };
  }

  /** Does to some execution what a person or AWS might. */
  disturb(how) {
    const wanted = how === 'redrive' ? ['ABORTED', 'FAILED'] : ['RUNNING'];
    const execution = this.started.findLast(({ status }) => wanted.includes(status));
    if (!execution) return;
    this.note(`The execution ${execution.name} gets a ${how}.`);
    if (how === 'time-out') this.timedOut.add(execution);
    if (how === 'redrive')
      this.started.push(this.engine.start(execution.stateMachineArn, execution.name, execution.input));
    else this.engine.stop(execution);
  }
}
