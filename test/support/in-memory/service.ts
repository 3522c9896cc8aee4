// The real gateway, handlers, state machines and adapters, with no AWS SDK or socket between them.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { apiHandler } from '../../../functions/handlers/api/handler.ts';
import {
  admitHandler,
  refreshHandler,
  stepHandler,
  task,
  tickHandler,
} from '../../../functions/handlers/tasks.ts';
import { notify } from '../../../functions/lifecycle/automation/notices.ts';
import { controlRoutes, LOCAL_ADMINS } from '../../../local/controls.ts';
import { Engine } from '../../../local/engine.ts';
import { gateway } from '../../../local/gateway.ts';
import { Recorder } from '../../../local/recording/recorder.ts';
import { Ticker } from '../../../local/ticker.ts';
import { Tokens } from '../../../local/tokens.ts';
import { webConsole } from '../../../local/web-console.ts';
import { hasChannels } from '../../../model/config.ts';
import { definitions } from '../../../statemachines/index.ts';
import { MemoryTable } from '../../simulation/memory-table.ts';
import { serveOnLoopback } from '../loopback.ts';
import { portsFor } from './ports.ts';

const handlers = {
  api: apiHandler,
  admit: admitHandler,
  step: stepHandler,
  tick: tickHandler,
  refresh: refreshHandler,
  notify: (ports) =>
    task(ports, async (services, event) => notify(services, await ports.loadNotifiers(), event)),
};

const copyOf = (value) => JSON.parse(JSON.stringify(value));

/** Tenure's own tokens never expire, and checking a signature costs more than most requests do. */
class RememberedTokens extends Tokens {
  claimsByToken = new Map();

  async issue(user, groups) {
    const token = await super.issue(user, groups);
    this.claimsByToken.set(token, await super.claimsOf(token));
    return token;
  }

  async claimsOf(token) {
    return this.claimsByToken.get(token) ?? super.claimsOf(token);
  }
}

/** A stand-in for `startLocal`. Each service that it starts finds the table as the last one left it. */
export function inMemory(audit) {
  const kept = { table: new MemoryTable(), key: randomBytes(32), audit };
  return (options) => new Service({ ...options, ...kept }).start();
}

class Service {
  loaded = new Map();
  inBackground = new Set();
  ticker = new Ticker(() => this.invoke('tick', {}));
  stepFunctions = { provision: 'provision', day2: 'day2', teardown: 'teardown', rollout: 'rollout' };

  constructor(options) {
    Object.assign(this, options);
    this.config = { ...options.config, admins: [...options.config.admins, LOCAL_ADMINS] };
    this.recorder = new Recorder(this.clock, async ({ file }) => JSON.parse(readFileSync(file, 'utf8')));
    const machines = new Map(Object.entries(definitions({ admit: 'admit', step: 'step' })));
    this.engine = new Engine(machines, this.clock, async (name, event) => {
      this.audit.weigh(event, name);
      const result = await this.invoke(name, event);
      this.audit.weigh(result, name);
      return result;
    });
  }

  async start() {
    const { key, config, clock, engine, tick } = this;
    const tokens = new RememberedTokens(key, config.oidc);
    const controls = controlRoutes({
      tokens,
      clock,
      tick,
      usage: () => ({ transitions: engine.transitions }),
      endpoints: config.endpoints,
      recorder: this.recorder,
    });
    const app = gateway(tokens, (event) => this.invoke('api', event), controls, webConsole(config.oidc));
    this.server = await serveOnLoopback(app.fetch);
    this.url = this.server.url;
    this.token = await tokens.issue('admin', [LOCAL_ADMINS]);
    await this.ticker.tick();
    return this;
  }

  async close() {
    await this.ticker.stop();
    await this.server.close();
    await this.engine.close();
    await this.backgroundDone();
  }

  tick = () => this.ticker.tick().finally(() => this.backgroundDone());

  publish(event) {
    this.onEvent(copyOf(event));
    if (hasChannels(this.config)) this.invokeLater('notify', event);
  }

  invoke(name, event) {
    if (!this.loaded.has(name)) this.loaded.set(name, handlers[name](portsFor(name, this)));
    return this.loaded.get(name)(event, {});
  }

  /** The function has logged whatever it fails with. */
  invokeLater(name, event) {
    const invocation = this.invoke(name, copyOf(event))
      .catch(() => {})
      .finally(() => this.inBackground.delete(invocation));
    this.inBackground.add(invocation);
  }

  async backgroundDone() {
    while (this.inBackground.size > 0) await Promise.all(this.inBackground);
  }
}
