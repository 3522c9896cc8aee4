// Step Functions: the rendered state machines on the local engine.
import { Engine } from '../../local/engine.ts';
import { definitions } from '../../statemachines/index.ts';

/** The engine would wait between retries on the real clock. */
const withoutRetryWaits = (definition) =>
  JSON.parse(JSON.stringify(definition), (key, value) => (key === 'IntervalSeconds' ? 0 : value));

const rendered = Object.entries(definitions({ admit: 'admit', step: 'step' }));
const machines = new Map(rendered.map(([name, definition]) => [name, withoutRetryWaits(definition)]));

export class Executions {
  started = [];
  timedOut = new Set();

  constructor(clock, invoke) {
    // The engine takes an execution's start time from the real clock, and it goes into an operation's id.
    const startedAt = clock.now();
    this.engine = new Engine(machines, clock, (name, event) =>
      invoke(name, event.startedAt ? { ...event, startedAt } : event),
    );
  }

  start(workflow, name, input) {
    this.started.push(this.engine.start(workflow, name, JSON.stringify(input)));
    return this.started.at(-1);
  }

  statusOf(workflow, name) {
    const found = this.engine.find(Engine.executionArn(workflow, name));
    if (!found) return 'missing';
    if (found.status === 'RUNNING') return 'running';
    return found.status === 'ABORTED' && !this.timedOut.has(found) ? 'stopped' : 'ended';
  }

  latestRunning() {
    return this.started.findLast(({ status }) => status === 'RUNNING');
  }

  interrupt(execution, how) {
    if (how === 'time-out') this.timedOut.add(execution);
    this.engine.stop(execution);
  }

  redrive(execution) {
    this.started.push(this.engine.redrive(execution));
  }
}
