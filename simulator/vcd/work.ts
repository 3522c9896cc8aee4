// The life of a task: perhaps an approval, a wait in the queue, its steps, and an end.
import type { Task } from '../world.ts';
import { holderOf, type Account, type Entity, type Named, type VcdTask } from './entities.ts';
import { neededFor, refuseIfBusy } from './locks.ts';
import { badRequest, fail, Refusal } from './refusal.ts';
import type { Vcd } from './state.ts';

/** Makes a change, or throws the refusal with which the task fails. */
export type Step = () => void;

export interface Work {
  operation: string;
  /** One for each machine or disk. Those before a failing one stay done. */
  steps: Step[];
  /** Follows the last step, and takes no time. */
  finish?: Step;
  /** How many machines' time it takes, if not one for each step. */
  size?: number;
  /** What it holds besides its owner. */
  alsoHolds?: Named[];
  ended?: (succeeded: boolean) => void;
}

/** Comes before any look at an entity's state, which means little while a task is changing it. */
export function refuseUnlessReady(vcd: Vcd, entity: Entity): void {
  refuseIfBusy(vcd, neededFor(vcd, entity));
  const { creation, name } = holderOf(entity);
  if (creation === 'unresolved') badRequest(`"${name}" is not resolved yet.`);
  if (creation === 'failed') badRequest(`"${name}" could not be created, and can only be deleted.`);
}

export function refuseIfQueueIsFull(vcd: Vcd): void {
  const { queuedTaskLimit } = vcd.switches;
  if (queuedTaskLimit > 0 && vcd.queue.size >= queuedTaskLimit)
    badRequest('The maximum number of queued operations for the organization has been reached.');
}

/** A task that holds its owner until someone ends it. */
export function openTask(vcd: Vcd, user: Account, owner: Entity, operation: string): VcdTask {
  const task: VcdTask = {
    kind: 'task',
    uuid: vcd.world.uuid(),
    name: 'task',
    operation,
    owner,
    holds: [owner],
    user,
    status: 'running',
    startedAt: vcd.world.now,
    cancelRequested: false,
    cancel: () => (task.cancelRequested = true),
  };
  vcd.tasks.set(task.uuid, task);
  vcd.unfinished.add(task);
  owner.tasks.push(task);
  return task;
}

export function closeTask(vcd: Vcd, task: VcdTask, status: string, error?: Refusal): void {
  Object.assign(task, { status, error, endedAt: vcd.world.now, decide: undefined });
  vcd.unfinished.delete(task);
  vcd.queue.delete(task);
  startQueued(vcd);
}

function startQueued(vcd: Vcd): void {
  const limit = vcd.switches.runningTaskLimit || Infinity;
  for (const [task, start] of vcd.queue) {
    const started = [...vcd.unfinished].filter((other) => !vcd.queue.has(other) && !other.decide);
    if (started.length >= limit) return;
    vcd.queue.delete(task);
    start();
  }
}

export function startTask(vcd: Vcd, user: Account, owner: Entity, work: Work): VcdTask {
  refuseIfQueueIsFull(vcd);
  const { world } = vcd;
  const task = openTask(vcd, user, owner, work.operation);
  let journalled: Task | undefined;

  function end(status: string, error?: Refusal): void {
    journalled?.end();
    work.ended?.(status === 'success');
    closeTask(vcd, task, status, error);
  }

  function at(ms: number, step: Step): void {
    world.after(ms, () => {
      if (task.endedAt !== undefined) return;
      try {
        step();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        end('error', error);
      }
    });
  }

  function run(): void {
    const inTurn = vcd.switches.batchTakes === 'sum';
    const size = inTurn ? Math.max(work.size ?? work.steps.length, 1) : 1;
    const { ms, fault } = (journalled = world.beginTask('vcd', work.operation, size));
    const steps = fault?.do === 'no-effect' ? [] : [...work.steps];
    // In the middle, so that a batch is left half done.
    if (fault?.do === 'fail') steps[Math.floor(steps.length / 2)] = () => fail(fault.message);

    at(Math.min(ms, world.settings.taskMs) / 10, () => (task.status = 'running'));
    steps.forEach((step, index) =>
      at(inTurn ? (ms * (index + 1)) / steps.length : ms, () => {
        if (owner.deletedAt !== undefined) fail(`"${owner.name}" no longer exists.`);
        step();
      }),
    );
    at(ms, () => {
      if (fault?.do !== 'no-effect') work.finish?.();
      end('success');
    });
  }

  function enqueue(): void {
    Object.assign(task, { status: 'queued', decide: undefined });
    vcd.queue.set(task, run);
    startQueued(vcd);
  }

  task.holds.push(...(work.alsoHolds ?? []));
  task.cancel = () => {
    task.cancelRequested = true;
    if (!journalled || vcd.switches.cancelStopsRunningTasks) end(vcd.switches.cancelledStatus);
  };
  if (vcd.switches.approvals.includes(work.operation)) {
    task.status = 'preRunning';
    task.decide = (approved) => (approved ? enqueue() : end('aborted'));
  } else {
    enqueue();
  }
  return task;
}
