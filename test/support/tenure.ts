// Tenure as users meet it: the API, on the real state machines and handlers, against the simulator.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { readConfig } from '../../files/config.ts';
import { afterTest, temporaryFolder } from './cleanup.ts';
import { jsonApi } from './http.ts';
import { inMemory } from './in-memory/service.ts';
import { fetchDirectly } from './loopback.ts';
import { simulator } from './simulator.ts';
import { auditOfTest } from './stack/audit.ts';
import { StillClock } from './still-clock.ts';

const MINUTE = 60_000;
const MOST_MOVES = 2000;

export const linuxServer = (name = 'shop', more = {}) => ({
  name,
  endpoint: 'vra8',
  catalog: { item: 'Linux Server' },
  ...more,
});

export const webFarm = (count, name = 'farm') => ({
  name,
  endpoint: 'vra8',
  catalog: { item: 'Web Farm', inputs: { count } },
});

/** A deployment whose machines Tenure makes one by one. Each is a name, or a name with its settings. */
export function builtFrom(machines, more = {}) {
  const specs = machines.map((machine) => ({
    image: 'ubuntu',
    size: 'small',
    ...(machine.name ? machine : { name: machine }),
  }));
  return { name: 'lab', endpoint: 'vra8', machines: specs, ...more };
}

/** The same on vCD. */
export function vApp(machines, more = {}) {
  const specs = machines.map((machine) => vcdMachine(machine.name ?? machine, machine.name && machine));
  return { name: 'lab', endpoint: 'vcd', machines: specs, ...more };
}

export const vcdMachine = (name, more = {}) => ({ name, image: 'Linux/ubuntu', networks: ['lan'], ...more });

/**
 * `endpoint` overrides settings of every endpoint, and `byEndpoint` of some. `config` is the rest of the configuration.
 * The service runs in memory, where `transportFor(endpoint, functionName)` can come between it and the platforms.
 * With `local` it is the real `tenure local`, with the SDK and sockets. So it is with a data folder (`onDisk`), or
 * with an `adjustHost` that reaches its SDK clients.
 */
export async function startTenure({
  settings = {},
  endpoint = {},
  byEndpoint = {},
  config = {},
  tls = false,
  onDisk = false,
  adjustHost = undefined,
  local = onDisk || adjustHost !== undefined,
  transportFor = undefined,
} = {}) {
  const clock = new StillClock();
  const sim = await simulator(clock, { settings, tls });
  const folder = temporaryFolder();
  const configFile = path.join(folder, 'tenure.json');
  const endpoints = Object.entries(sim.config.endpoints).map(([name, given]) => [
    name,
    { ...given, ...endpoint, ...byEndpoint[name] },
  ]);
  writeFileSync(configFile, JSON.stringify({ endpoints: Object.fromEntries(endpoints), ...config }));

  const audit = auditOfTest();
  const data = onDisk ? path.join(folder, 'data') : undefined;
  // The SDK takes longer to load than most suites take to run.
  const startService = local
    ? await (await import('./local.ts')).throughTheSdk(audit, { data, adjustHost })
    : inMemory(audit);
  const options = { config: readConfig(configFile).value, data, transportFor };
  const tenure = new Tenure(sim, clock, options, audit, startService);
  await tenure.start();
  afterTest(async () => {
    await tenure.service.close();
    // An error that Tenure recovered from is still a fault, unless the test caused it.
    if (!tenure.expectsErrors) expect(tenure.log.filter(({ level }) => level === 'error')).toEqual([]);
  });
  return tenure;
}

class Tenure {
  log = [];
  published = [];
  expectsErrors = false;
  service;
  api;

  constructor(
    public sim,
    public clock,
    public options,
    public audit,
    private startService,
  ) {}

  async start() {
    const write = (level) => (message, fields) => this.log.push({ level, message, ...fields });
    this.service = await this.startService({
      ...this.options,
      clock: this.clock,
      log: { info: write('info'), error: write('error') },
      onEvent: (event) => this.published.push(event),
    });
    this.api = this.as(this.service.token);
    // The engine would wait between retries on the real clock.
    for (const { States } of this.service.engine.definitions.values())
      for (const retrier of Object.values(States).flatMap(({ Retry = [] }) => Retry))
        retrier.IntervalSeconds = 0;
  }

  /** Every execution is forgotten, as when the process dies. */
  async restart() {
    await this.service.close();
    await this.start();
  }

  as(token) {
    return jsonApi(this.service.url, { authorization: `Bearer ${token}` }, fetchDirectly);
  }

  async tick() {
    return (await this.api.post('/_local/tick')).body;
  }

  async idle() {
    await setImmediate();
    while (!this.service.engine.isIdle) await setTimeout(1);
  }

  /** Moves the clock from one wait's end to the next until `look` answers with something. */
  async until(look) {
    for (let move = 0; move < MOST_MOVES; move++) {
      await this.idle();
      const found = await look();
      if (found) return found;
      const nothingWaits = this.clock.nextWake === Infinity;
      this.clock.jumpTo(nothingWaits ? this.clock.time + MINUTE : this.clock.nextWake);
      if (nothingWaits) await this.tick();
    }
    throw new Error(`It never happened: ${look}`);
  }

  /** Lets this many minutes go by at once, and then whatever was waiting take its next step. */
  async skip(minutes) {
    await this.idle();
    this.clock.jumpTo(this.clock.time + minutes * MINUTE);
    await this.idle();
  }

  async operation(id) {
    return (await this.api.get(`/v1/operations/${id}`)).body;
  }

  async deployment(name = 'shop') {
    return (await this.api.get(`/v1/deployments/${name}`)).body;
  }

  async keptDisks() {
    return (await this.api.get('/v1/disks')).body.items;
  }

  /** The problem with which an action is refused at admission. */
  async refusal(name, action) {
    const { status, body } = await this.api.post(`/v1/deployments/${name}/operations`, action);
    if (status < 400) throw new Error(`It was accepted: ${JSON.stringify(action)}`);
    return body;
  }

  /** The operation, once it has got to where `isThere` says. */
  reach({ id }, isThere) {
    return this.until(async () => {
      const operation = await this.operation(id);
      if (operation.done && !isThere(operation))
        throw new Error(`It ended first: ${JSON.stringify(operation)}`);
      return isThere(operation) && operation;
    });
  }

  finish(operation) {
    return this.reach(operation, ({ done }) => done);
  }

  /** Posts a change that must be accepted, and answers with its operation. */
  async submit(path, body = undefined, headers = {}) {
    const answer = await this.api.post(`/v1${path}`, body, headers);
    if (answer.status !== 202) throw new Error(`It was not accepted: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  ask(name, action) {
    return this.submit(`/deployments/${name}/operations`, action);
  }

  /** Runs an action to its end, whatever that is. */
  async act(name, action) {
    return this.finish(await this.ask(name, action));
  }

  /** Runs an action that must succeed. */
  async succeed(name, action) {
    const operation = await this.act(name, action);
    expect(operation).toMatchObject({ status: 'succeeded', error: null });
    return operation;
  }

  async retry({ id }) {
    return this.finish(await this.submit(`/operations/${id}/retry`));
  }

  /** Provisions a deployment that must succeed, and answers with it. */
  async provision(spec = linuxServer()) {
    const operation = await this.finish(await this.submit('/deployments', spec));
    expect(operation).toMatchObject({ status: 'succeeded', error: null });
    return this.deployment(spec.name);
  }
}
