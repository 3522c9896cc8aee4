// `tenure local`: the real handlers and definitions, on an embedded store and engine.
import { randomBytes } from 'node:crypto';
import type { Log } from '../functions/lifecycle/ports/infrastructure.ts';
import { allHooks, type Config, hasChannels } from '../model/config.ts';
import { invalidInput } from '../model/problem.ts';
import { Workflow } from '../model/workflow.ts';
import { definitions, stateMachineNames } from '../statemachines/index.ts';
import {
  type Actions,
  awsFront,
  eventBridgeActions,
  kmsActions,
  lambdaActions,
  sqsActions,
  stepFunctionsActions,
} from './aws-front.ts';
import { Breakdown } from './breakdown.ts';
import { JumpingClock, type MovableClock } from './clock.ts';
import { controlRoutes, LOCAL_ADMINS } from './controls.ts';
import { axiosTransport } from '../functions/platforms/transport.ts';
import { readLocalCredentials } from './credentials.ts';
import { Recorder } from './recording/recorder.ts';
import { openDataFolder } from './data-folder.ts';
import { addDeadLetter } from './dead-letters.ts';
import { cannotWrite } from './disk-errors.ts';
import { Engine } from './engine.ts';
import {
  type FunctionName,
  localClients,
  LocalFunctions,
  type LocalHost,
  REGION,
  type ServiceAddresses,
} from './functions.ts';
import { gateway } from './gateway.ts';
import { listen, serverFor } from './listen.ts';
import { dynamoDbActions } from './table/actions.ts';
import { Database } from './table/database.ts';
import { TABLE_NAME } from './table/keys.ts';
import { mendIndexes } from './table/mend-indexes.ts';
import { Ticker } from './ticker.ts';
import { Tokens } from './tokens.ts';
import { untilStopped } from './until-stopped.ts';
import { webConsole } from './web-console.ts';

export interface LocalOptions {
  config: Config;
  /** The data folder. Without one, everything is kept in memory. */
  data?: string;
  port?: number;
  /** Giving a clock also lets `/_local/clock` move it. */
  clock?: MovableClock;
  log: Log;
  /** Answer as soon as the API listens. After an outage, the first tick can have a whole fleet to attend to. */
  ticksInBackground?: boolean;
  /** Receives what is published on the event bus. */
  onEvent?: (event: unknown) => void;
  /** Lets a test watch or replace what a function is given. */
  adjustHost?: (host: LocalHost, name: FunctionName) => LocalHost;
  /** Lets a test watch what passes between a state machine and a function, either way. */
  onPayload?: (payload: unknown, name: FunctionName) => void;
}

export interface LocalService {
  url: string;
  token: string;
  stepFunctions: { endpoint: string } & Record<Workflow, string>;
  engine: Engine;
  /** Runs one now, and waits for the work that it hands out. */
  tick: () => Promise<unknown>;
  /** Settles if the data folder stops taking writes. The service is then of no use, and should be closed. */
  broken: Promise<Error>;
  close(): Promise<void>;
}

const arnOf = (workflow: Workflow) =>
  `arn:aws:states:${REGION}:000000000000:stateMachine:Tenure-${stateMachineNames[workflow]}`;
const arns = {
  provision: arnOf('provision'),
  day2: arnOf('day2'),
  teardown: arnOf('teardown'),
  rollout: arnOf('rollout'),
};
const newSecret = () => randomBytes(16).toString('hex');

export async function startLocal(options: LocalOptions): Promise<LocalService> {
  const closers: (() => unknown)[] = [];
  const close = async () => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    return { ...(await assemble(options, (closer) => closers.push(closer))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function assemble(options: LocalOptions, onClose: (closer: () => unknown) => void) {
  const {
    config,
    data,
    port,
    clock = new JumpingClock(),
    onEvent = () => undefined,
    adjustHost,
    onPayload,
  } = options;
  const onLambda = allHooks(config).find(({ lambda }) => lambda);
  if (onLambda)
    throw invalidInput({
      path: `${onLambda.path}.lambda`,
      message: 'On one machine there is no Lambda to call. Give the hook a webhook.',
    });
  // The SDK would otherwise end its search for credentials at the instance metadata address.
  process.env.AWS_EC2_METADATA_DISABLED ??= 'true';
  const folder = data === undefined ? undefined : openDataFolder(data);
  const key = folder?.key ?? randomBytes(32);
  const breakdown = new Breakdown();
  const log = breakdown.quieten(options.log);

  const database = await Database.open(folder?.tablePath, (failure) => breakdown.report(failure));
  onClose(() => database.close());
  if (folder?.crashed) await mendIndexes(database);
  onClose(() => folder?.close());
  const services = new Map<string, Actions>();
  const front = await listen(serverFor(awsFront(services)));
  onClose(() => front.close());

  const recorder = new Recorder(clock, readLocalCredentials);
  const stopping = new AbortController();
  const functions = new LocalFunctions((name) => {
    const host: LocalHost = {
      environment: {
        TENURE_TABLE: TABLE_NAME,
        TENURE_BUS: 'TenureEvents',
        TENURE_KEY: 'alias/tenure',
        TENURE_PROVISION: arns.provision,
        TENURE_DAY2: arns.day2,
        TENURE_TEARDOWN: arns.teardown,
        TENURE_ROLLOUT: arns.rollout,
        TENURE_NOTIFY: 'notify',
        TENURE_REFRESH: 'refresh',
        TENURE_DEAD_LETTERS: 'dead-letters',
        ...(name === 'step' && allHooks(config).length > 0 && { TENURE_URL: api.url }),
        ...(name === 'notify' && { TENURE_CONSOLE: api.url }),
      },
      config: { ...config, admins: [...config.admins, LOCAL_ADMINS] },
      aws: localClients(addresses),
      clock,
      log,
      readCredentials: readLocalCredentials,
      transportFor: (endpoint, read) => recorder.tap(endpoint, axiosTransport(endpoint, read)),
    };
    const adjusted = adjustHost?.(host, name) ?? host;
    return name === 'refresh' ? untilStopped(adjusted, stopping.signal) : adjusted;
  });
  onClose(() => functions.backgroundDone().then(() => functions.close()));

  const rendered = definitions({ admit: 'admit', step: 'step' });
  const machines = new Map(Workflow.options.map((workflow) => [arns[workflow], rendered[workflow]]));
  const engine = new Engine(machines, clock, async (resource, event) => {
    const name = resource as FunctionName;
    onPayload?.(event, name);
    const result = await functions.invoke(name, event);
    onPayload?.(result, name);
    return result;
  });

  const ticker = new Ticker(() => functions.invoke('tick', {}));
  const tick = () => ticker.tick().finally(() => functions.backgroundDone());

  function keepDeadLetter(text: string): void {
    if (data === undefined) return;
    try {
      addDeadLetter(data, text);
    } catch (error) {
      throw breakdown.report(cannotWrite(data, error));
    }
  }

  const serve = (actions: Actions) => {
    const secret = newSecret();
    services.set(secret, actions);
    return `${front.url}/${secret}`;
  };
  const addresses: ServiceAddresses = {
    dynamoDb: serve(dynamoDbActions(database)),
    stepFunctions: serve(stepFunctionsActions(engine, () => ticker.tickUnattended())),
    eventBridge: serve(
      eventBridgeActions((detail) => {
        onEvent(detail);
        if (hasChannels(config)) functions.invokeLater('notify', { detail });
      }),
    ),
    kms: serve(kmsActions(key)),
    lambda: serve(lambdaActions((name, event) => functions.invokeLater(name as FunctionName, event))),
    sqs: serve(sqsActions(keepDeadLetter)),
  };

  onClose(() => engine.close());

  const tokens = new Tokens(key, config.oidc);
  const usage = () => ({ transitions: engine.transitions, ...functions.usage });
  const controls = controlRoutes({
    tokens,
    clock: options.clock,
    tick,
    usage,
    endpoints: config.endpoints,
    recorder,
  });
  async function callApi(event: unknown): Promise<unknown> {
    const answer = (await functions.invoke('api', event)) as { statusCode: number };
    // The handler would send its caller to a log that says nothing of this.
    if (breakdown.failure && answer.statusCode === 500) throw breakdown.failure;
    return answer;
  }
  const api = await listen(serverFor(gateway(tokens, callApi, controls, webConsole(config.oidc))), port);
  onClose(() => api.close());

  // What the tick hands out calls the platforms, and one of those may hang.
  const firstTick = ticker.start();
  onClose(() => ticker.stop());
  onClose(() => stopping.abort());
  if (!options.ticksInBackground) await firstTick;

  const token = await tokens.issue('admin', [LOCAL_ADMINS]);
  return {
    url: api.url,
    token,
    stepFunctions: { endpoint: addresses.stepFunctions, ...arns },
    engine,
    tick,
    broken: breakdown.happened,
  };
}
