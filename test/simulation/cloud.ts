// The real handlers and state machines, with what AWS keeps between invocations.
import { apiHandler } from '../../functions/handlers/api/handler.ts';
import {
  admitHandler,
  refreshHandler,
  stepHandler,
  task,
  tickHandler,
} from '../../functions/handlers/tasks.ts';
import { notify } from '../../functions/lifecycle/automation/notices.ts';
import { LeasePolicy } from '../../model/lease.ts';
import { Executions } from './executions.ts';
import { hooksOf } from './hooks.ts';
import { platforms as known } from './platforms.ts';
import { MemoryTable } from './memory-table.ts';
import { networkTo } from './network.ts';
import { Crash, servicesFor } from './services.ts';
import { DEVELOPER, teamsOf } from './steps/teams.ts';

const notifying = (ports) => task(ports, (services, event) => notify(services, ports.notifiers, event));
const handlers = {
  api: apiHandler,
  admit: admitHandler,
  step: stepHandler,
  tick: tickHandler,
  refresh: refreshHandler,
  notify: notifying,
};

export class Cloud {
  published = [];
  steps = [];
  ids = 0;

  constructor(public stage) {
    const { clock, chance, faults, platforms } = stage;
    this.table = new MemoryTable((catchUp) =>
      faults.strikes('stale-index') ? clock.after(chance.of('index').between(100, 3000), catchUp) : catchUp(),
    );
    this.networks = Object.fromEntries(
      platforms.map((platform) => [platform.name, networkTo(platform, stage)]),
    );
    const endpoints = platforms.map(({ name, endpoint, credentials, moreAddresses = [] }) => ({
      ...endpoint,
      name,
      ...Object.fromEntries(['url', ...moreAddresses].map((key) => [key, `https://${name}.example.com`])),
      credentials,
      ...known[name].account?.(stage.world.settings[name]),
      // Two slots are seldom all taken, since an endpoint has at most two deployments.
      concurrency: stage.history.seed % 100 === 0 ? 1 : 2,
      timeoutSeconds: 5,
      settleSeconds: 3,
    }));
    const notify = [{ webhook: 'https://hooks.example.com', events: ['lease.*'] }];
    this.config = {
      endpoints,
      admins: ['admins'],
      operators: [],
      refreshEvery: '1h',
      lease: LeasePolicy.parse({ warnings: ['12h', '1m'] }),
      notify,
      hooks: hooksOf(stage.history),
      teams: teamsOf(stage.history),
    };

    this.executions = new Executions(clock, (name, event) => {
      if (event.stage) this.steps.push(event);
      if (faults.strikes('step-twice', event.stage ?? name))
        this.invoke(name, this.twinOf(event)).catch(() => {});
      return this.invoke(name, event);
    });
  }

  /** The same step, or an earlier one of its deployment that arrives late. */
  twinOf(event) {
    const { chance } = this.stage;
    if (!event.stage || chance.happens(0.5)) return event;
    return chance.pick(this.steps.filter(({ ticket }) => ticket.deployment === event.ticket.deployment));
  }

  /** Answers nothing if the function died. */
  async request(method, target, body = undefined, headers = {}, user = 'user') {
    const [path, rawQueryString = ''] = `/v1${target}`.split('?');
    const authorizer = {
      jwt: { claims: { sub: user, groups: [user === DEVELOPER ? DEVELOPER : 'admins'] } },
    };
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
    const { checks } = this.stage;
    const life = { isOver: false };
    if (name !== 'api') checks.leaves(event);
    const result = await handlers[name](servicesFor(name, life, this.stage))(event, {});
    if (life.isOver) throw new Crash();
    checks.leaves(result);
    return result;
  }
}
