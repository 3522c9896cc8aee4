// Runs the state machines on aws-local-stepfunctions, and keeps what Step Functions would know of executions.
import { StateMachine, type StateMachineDefinition } from 'aws-local-stepfunctions';
import { messageOf } from '../model/problem.ts';
import type { Definition } from '../statemachines/language.ts';
import type { MovableClock } from './clock.ts';

// The engine needs this, and Node 20 lacks it.
(Promise as { withResolvers?: unknown }).withResolvers ??= () => {
  const resolvers = {};
  const promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
  return { promise, ...resolvers };
};

const MOST_ENDED_REMEMBERED = 10_000;
const LONGEST_WAIT_SECONDS = 86_400;

export interface Execution {
  executionArn: string;
  stateMachineArn: string;
  name: string;
  input: string;
  status: 'RUNNING' | 'SUCCEEDED' | 'FAILED' | 'ABORTED';
  /** In seconds, as the API has them. */
  startDate: number;
  stopDate?: number;
  output?: string;
  error?: string;
  cause?: string;
}

/** A state, and the input that it was entered with. */
interface Position {
  name: string;
  input: unknown;
}

export type Invoke = (functionArn: string, event: unknown) => Promise<unknown>;

/** The library would sleep on the real clock, so each Wait becomes a task that sleeps on ours. */
function withWaitsAsTasks({ States, ...rest }: Definition): StateMachineDefinition {
  const states = Object.entries(States).map(([name, state]) => {
    if (state.Type !== 'Wait') return [name, state];
    const { SecondsPath, Next } = state;
    return [
      name,
      { Type: 'Task', InputPath: SecondsPath, ResultPath: null, TimeoutSeconds: LONGEST_WAIT_SECONDS, Next },
    ];
  });
  return { ...rest, States: Object.fromEntries(states) as StateMachineDefinition['States'] };
}

export class Engine {
  transitions = 0;
  private readonly executions = new Map<string, Execution>();
  private readonly running = new Map<Execution, AbortController>();
  private readonly waiting = new Set<Execution>();
  private readonly invocations = new Set<Promise<unknown>>();
  private readonly positions = new WeakMap<Execution, Position>();
  private readonly ended: string[] = [];

  constructor(
    private readonly definitions: Map<string, Definition>,
    private readonly clock: MovableClock,
    private readonly invoke: Invoke,
  ) {}

  /** Whether every execution is in a Wait state. */
  get isIdle(): boolean {
    return (
      this.invocations.size === 0 &&
      [...this.running.keys()].every((execution) => this.waiting.has(execution))
    );
  }

  hasStateMachine(arn: string): boolean {
    return this.definitions.has(arn);
  }

  find(executionArn: string): Execution | undefined {
    return this.executions.get(executionArn);
  }

  static executionArn(stateMachineArn: string, name: string): string {
    return `${stateMachineArn.replace(':stateMachine:', ':execution:')}:${name}`;
  }

  start(stateMachineArn: string, name: string, input: string): Execution {
    const executionArn = Engine.executionArn(stateMachineArn, name);
    const startDate = this.clock.milliseconds() / 1000;
    return this.launch({ executionArn, stateMachineArn, name, input, status: 'RUNNING', startDate });
  }

  /** Runs an interrupted execution on from the state that it was in, as AWS does. */
  redrive(interrupted: Execution): Execution {
    const { executionArn, stateMachineArn, name, input, startDate } = interrupted;
    const execution: Execution = { executionArn, stateMachineArn, name, input, status: 'RUNNING', startDate };
    return this.launch(execution, this.positions.get(interrupted));
  }

  private launch(execution: Execution, from?: Position): Execution {
    const stopper = new AbortController();
    this.executions.set(execution.executionArn, execution);
    this.running.set(execution, stopper);

    this.run(execution, stopper.signal, from).then(
      (output) => this.end(execution, { status: 'SUCCEEDED', output: JSON.stringify(output) }),
      (failure: unknown) => {
        const cause = ((failure as Error).cause ?? failure) as Error;
        this.end(execution, { status: 'FAILED', error: cause.name, cause: messageOf(cause) });
      },
    );
    return execution;
  }

  stop(execution: Execution, reason: Pick<Execution, 'error' | 'cause'> = {}): void {
    const stopper = this.running.get(execution);
    this.end(execution, { status: 'ABORTED', ...reason });
    stopper?.abort();
  }

  /** Executions are forgotten. Their operations are in the table, and resume at the next start. */
  async close(): Promise<void> {
    for (const execution of this.running.keys()) this.stop(execution);
    this.executions.clear();
    await Promise.allSettled(this.invocations);
  }

  private end(execution: Execution, result: Partial<Execution>): void {
    if (!this.running.delete(execution)) return;
    Object.assign(execution, result, { stopDate: this.clock.milliseconds() / 1000 });
    this.ended.push(execution.executionArn);
    if (this.ended.length > MOST_ENDED_REMEMBERED) this.executions.delete(this.ended.shift() ?? '');
  }

  private async run(execution: Execution, stopped: AbortSignal, from?: Position): Promise<unknown> {
    const definition = this.definitions.get(execution.stateMachineArn);
    if (!definition) throw new Error(`There is no state machine ${execution.stateMachineArn}.`);

    const handlers: Record<string, (input: never) => unknown> = {};
    for (const [name, state] of Object.entries(definition.States)) {
      if (state.Type === 'Wait') handlers[name] = (seconds) => this.wait(execution, seconds, stopped);
      // The library goes on retrying after an abort.
      if (state.Type === 'Task')
        handlers[name] = (event) => (stopped.aborted ? null : this.call(state.Resource, event));
    }
    const { name: StartAt, input } = from ?? {
      name: definition.StartAt,
      input: JSON.parse(execution.input) as unknown,
    };
    const machine = new StateMachine(withWaitsAsTasks({ ...definition, StartAt }), {
      validationOptions: { noValidate: true },
    });
    const { result, abort, eventLogs } = machine.run(input as never, {
      overrides: { taskResourceLocalHandlers: handlers as never },
      context: { Execution: { Id: execution.executionArn, Name: execution.name } },
    });
    stopped.addEventListener('abort', abort);
    await Promise.allSettled([result, this.follow(execution, eventLogs)]);
    return result;
  }

  private async follow(
    execution: Execution,
    events: AsyncIterable<{ type: string; state?: Position }>,
  ): Promise<void> {
    for await (const { type, state } of events) {
      if (type === 'StateEntered' || type === 'StateRetried') this.transitions++;
      if (type === 'StateEntered' && state && this.running.has(execution))
        this.positions.set(execution, state);
    }
  }

  private async wait(execution: Execution, seconds: number, stopped: AbortSignal): Promise<null> {
    this.waiting.add(execution);
    await this.clock.sleep(seconds * 1000, stopped);
    this.waiting.delete(execution);
    return null;
  }

  private async call(functionArn: string, event: unknown): Promise<unknown> {
    const invocation = this.invoke(functionArn, event);
    this.invocations.add(invocation);
    try {
      // As over the wire, where undefined does not survive.
      return JSON.parse(JSON.stringify(await invocation));
    } finally {
      this.invocations.delete(invocation);
    }
  }
}
