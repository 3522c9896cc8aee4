// An AWS account on a virtual clock: the real handlers and state machines, with all that AWS bills for counted.
import { randomBytes } from 'node:crypto';
import { decrypt, encrypt } from '../../functions/aws/cipher.ts';
import { apiHandler } from '../../functions/handlers/api/handler.ts';
import { admitHandler, refreshHandler, stepHandler, tickHandler } from '../../functions/handlers/tasks.ts';
import { SharedSessions } from '../../functions/lifecycle/endpoints/sessions.ts';
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { Http } from '../../functions/platforms/http.ts';
import { adapters } from '../../functions/platforms/index.ts';
import { memoryMbOf, WHOLE_CORE_MB } from '../../infra/memory.ts';
import { Executions } from '../../test/simulation/executions.ts';
import { MemoryTable } from '../../test/simulation/memory-table.ts';
import { latencyMs, PROCESSOR_MS_PER_CALL } from './assumptions.ts';
import { metered } from './metered-table.ts';

const handlers = {
  api: apiHandler,
  admit: admitHandler,
  step: stepHandler,
  tick: tickHandler,
  refresh: refreshHandler,
};

/** Encrypted text begins with a data key, which KMS wraps in about this many characters. */
const WRAPPED_KEY = 'k'.repeat(248);
const dataKey = randomBytes(32);
const encryptor = {
  encrypt: async (text, context) =>
    WRAPPED_KEY + encrypt(dataKey, Buffer.from(text), context).toString('base64'),
  decrypt: async (encrypted, context) =>
    decrypt(dataKey, Buffer.from(encrypted.slice(WRAPPED_KEY.length), 'base64'), context).toString(),
};

export class Account {
  table = new MemoryTable();
  meter = { reads: 0, readUnits: 0, writeUnits: 0, storedBytes: 0, invocations: 0, gbSeconds: 0, events: 0 };
  errors = [];
  /** Set these to see each item that is written, each event that is published, and each invocation's result. */
  onInvoke = () => {};
  onWrite = () => {};
  onEvent = () => {};
  ids = 0;

  constructor(
    public clock,
    public config,
    public transport,
  ) {
    this.executions = new Executions(clock, (name, event) =>
      clock.sleep(latencyMs.invoke).then(() => this.invoke(name, event)),
    );
    // Functions are warm, and so remember the session.
    const store = openStore(metered(this.table, this.meter), clock);
    this.sessions = new Map(
      config.endpoints.map((endpoint) => [
        endpoint.name,
        new SharedSessions({ store, encryptor, clock }, async (given) => given, endpoint),
      ]),
    );
  }

  /** The counts so far. AWS bills an execution's start and its end as transitions too. */
  get usage() {
    const { engine, started } = this.executions;
    return { ...this.meter, transitions: engine.transitions + 2 * started.length };
  }

  async invoke(name, event) {
    const began = this.clock.time;
    const result = await handlers[name](this.servicesFor(name))(event, {});
    this.onInvoke(event, result);
    this.meter.invocations++;
    this.meter.gbSeconds += ((this.clock.time - began) / 1000) * (memoryMbOf(name) / 1024);
    return result;
  }

  servicesFor(name) {
    const { clock, config, executions, meter, sessions } = this;
    const table = metered(this.table, meter);
    const processorMs = (PROCESSOR_MS_PER_CALL * WHOLE_CORE_MB) / memoryMbOf(name);
    let busyUntil = 0;
    const taking =
      (ms, work) =>
      async (...given) => {
        busyUntil = Math.max(busyUntil, clock.time) + processorMs;
        await clock.sleep(Math.round(busyUntil - clock.time) + ms);
        return work(...given);
      };

    const put = async (item) => {
      const isWritten = await table.put(item);
      if (isWritten) this.onWrite(item);
      return isWritten;
    };
    const start = (workflow, execution, ticket) => {
      if (executions.statusOf(workflow, execution) === 'missing')
        executions.start(workflow, execution, { ticket });
    };
    const publish = (events) => {
      meter.events += events.length;
      events.forEach((event) => this.onEvent(event));
      return events.map(({ id }) => id);
    };
    return {
      config,
      clock,
      encryptor,
      randomId: () => `id-${this.ids++}`,
      log: { info() {}, error: (message, { error }) => this.errors.push(`${message}: ${error}`) },
      store: openStore(
        {
          get: taking(latencyMs.read, table.get),
          query: taking(latencyMs.read, table.query),
          search: taking(latencyMs.read, table.search),
          put: taking(latencyMs.write, put),
          remove: taking(latencyMs.write, table.remove),
        },
        clock,
      ),
      workflows: {
        start: taking(latencyMs.startExecution, start),
        statusOf: taking(latencyMs.describeExecution, (...which) => executions.statusOf(...which)),
      },
      bus: { publish: taking(latencyMs.putEvents, publish) },
      workers: { refresh: taking(latencyMs.invoke, (job) => void this.invoke('refresh', job)) },
      connect: (endpoint, subject) =>
        adapters[endpoint.platform](
          new Http(endpoint, taking(latencyMs.platform, this.transport), clock),
          sessions.get(endpoint.name),
          subject,
        ),
    };
  }
}
