// One installation with an endpoint for each of its platforms, and the ways of using it.
import pLimit from 'p-limit';
import { ConfigFile } from '../../model/config.ts';
import { deliver } from '../../simulator/faults.ts';
import { simulatedPlatforms } from '../../simulator/index.ts';
import { withChanges } from '../../simulator/settings.ts';
import { World } from '../../simulator/world.ts';
import { MINUTE, VirtualClock } from '../../test/simulation/virtual-clock.ts';
import { SPREAD } from '../measurement.ts';
import { Account } from './account.ts';

export const FLEET_SIZE = 500;
export const MACHINES_EACH = 4;
/** Enough to fill an endpoint's timings. */
export const LEARNING_ROUNDS = 12;

const sources = {
  vra8: { catalog: { item: 'Web Farm', inputs: { count: MACHINES_EACH } } },
  vcd: {
    machines: Array.from({ length: MACHINES_EACH }, (_, index) => ({
      name: `web-${index}`,
      image: 'Linux/ubuntu',
      networks: ['lan'],
    })),
  },
};

export class Site {
  /** It starts on a Monday, at 09:00 UTC. */
  clock = new VirtualClock();
  world = new World(this.clock.milliseconds, 'bench');
  /** The operations that have been accepted, and when each ended, by id. */
  accepted = new Map();
  ended = new Map();
  platformRequests = 0;

  /** With several platforms, `platform` and `endpoint` are the first. */
  constructor(platformNames, settings = {}) {
    this.platforms = simulatedPlatforms(this.world).filter(({ name }) =>
      [platformNames].flat().includes(name),
    );
    const given = this.platforms.map(({ name, endpoint, moreAddresses = [] }) => {
      const addresses = ['url', ...moreAddresses].map((setting) => [setting, `https://${name}.example.com`]);
      return [name, { ...endpoint, ...Object.fromEntries(addresses), credentials: { secret: name } }];
    });
    const config = ConfigFile.parse({
      endpoints: Object.fromEntries(given),
      admins: ['admins'],
      ...settings,
    });
    const endpoints = this.platforms.map(({ name, credentials }) => ({
      ...config.endpoints[name],
      name,
      credentials,
    }));
    [this.platform, this.endpoint, this.config] = [this.platforms[0], endpoints[0], { ...config, endpoints }];
    this.install();
  }

  /** A new installation, which knows nothing of what is on the platforms. */
  install() {
    this.account = new Account(this.clock, this.config, (request) => this.answer(request));
    this.account.onEvent = ({ type, operationId, message }) => {
      if (type === 'operation.accepted') this.accepted.set(operationId, this.clock.time);
      else if (type === 'operation.succeeded') this.ended.set(operationId, this.clock.time);
      else if (type.startsWith('operation.')) this.account.errors.push(message);
    };
  }

  async answer({ method, url, headers, body }) {
    this.platformRequests++;
    const platform = this.platforms.find(({ name }) => url.toString().startsWith(`https://${name}.`));
    const response = await deliver(this.world, platform, new Request(url, { method, headers, body }));
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: await response.text(),
    };
  }

  /** Runs the clock until `script` is over. No figure counts if anything went wrong on the way. */
  async play(script) {
    const { errors } = this.account;
    let isOver = false;
    const result = script().finally(() => (isOver = true));
    await this.clock.runUntil(() => isOver || errors.length > 0);
    if (errors.length > 0) throw new Error(errors[0]);
    return result;
  }

  tasksTake(seconds) {
    // The platform's own leases would add renewals, which are not what is measured.
    const vcd = { runtimeLeaseSeconds: 0, storageLeaseSeconds: 0 };
    this.world.settings = withChanges(this.world.settings, { taskMs: seconds * 1000, spread: SPREAD, vcd });
  }

  invokeApi(method, target, body) {
    const [path, rawQueryString = ''] = target.split('?');
    const authorizer = { jwt: { claims: { sub: 'someone', groups: ['admins'] } } };
    const requestContext = { http: { method, path }, authorizer };
    const event = { version: '2.0', rawQueryString, headers: {}, body, requestContext };
    return this.account.invoke('api', event);
  }

  async request(method, target, body = undefined) {
    const response = await this.invokeApi(method, `/v1${target}`, JSON.stringify(body));
    if (response.statusCode >= 400) throw new Error(`${method} ${target} was refused: ${response.body}`);
    return JSON.parse(response.body);
  }

  ask(name, action) {
    return this.request('POST', `/deployments/${name}/operations`, action);
  }

  async act(name, action) {
    const { id } = await this.ask(name, action);
    await this.until(() => this.ended.has(id));
    return id;
  }

  async until(isThere) {
    while (!isThere()) await this.clock.sleep(1000);
  }

  async provision(names, more = {}) {
    const { name: endpoint, concurrency } = this.endpoint;
    this.tasksTake(0);
    await pLimit(concurrency / 4).map(names, async (name) => {
      const { id } = await this.request('POST', '/deployments', {
        name,
        endpoint,
        ...sources[endpoint],
        ...more,
      });
      await this.until(() => this.ended.has(id));
    });
  }

  /** So many deployments that are on from 07:00 to 19:00 on working days. */
  async provisionOffice(size, more = {}) {
    const rules = [{ days: 'mon-fri', start: '07:00', stop: '19:00' }];
    await this.request('PUT', '/schedules/office', { timeZone: 'UTC', rules, ...more });
    const names = Array.from({ length: size }, (_, index) => `app-${index}`);
    await this.provision(names, { schedule: 'office' });
  }

  /** Skips to the next time of day such as 07:00. */
  skipTo(time) {
    const at = Date.parse(`${this.clock.now().slice(0, 10)}T${time}Z`);
    this.clock.jump(at - this.clock.time + (at < this.clock.time ? 24 * 60 * MINUTE : 0));
  }

  tick() {
    return this.account.invoke('tick', {});
  }

  /** Starts a tick each minute, as EventBridge does whether or not the last has ended. */
  async tickUntil(isDone) {
    const ticks = [];
    do {
      ticks.push(this.tick());
      await this.clock.sleep(MINUTE);
    } while (!isDone());
    await Promise.all(ticks);
  }

  /** An hour in which nobody asks for anything. Answers with what it used. */
  async anHour({ refreshesAll = false } = {}) {
    const [since, end] = [this.clock.now(), this.clock.time + 60 * MINUTE];
    const usage = await this.usageOf(() =>
      Promise.all([
        this.account.invoke('refresh', { census: true }),
        this.tickUntil(() => this.clock.time >= end),
      ]),
    );
    if (refreshesAll && this.account.table.records('deployment').some(({ observed }) => observed.at < since))
      throw new Error('The hour did not refresh every deployment.');
    return usage;
  }

  /** What `work` adds to each count. */
  async usageOf(work) {
    const before = this.account.usage;
    await work();
    return Object.fromEntries(
      Object.entries(this.account.usage).map(([name, total]) => [name, total - before[name]]),
    );
  }

  machinesThatAre(power) {
    return this.platform.inventory().filter((item) => item.kind === 'machine' && item.power === power);
  }
}
