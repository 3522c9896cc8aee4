// Gives the first operation in a queue its slot and its execution.
import { problem } from '../../model/problem.ts';
import type { DeploymentRecord, Run } from '../../model/records.ts';
import { workflowOf } from '../../model/workflow.ts';
import { callsRiddenBy } from '../rules/calls.ts';
import { conclude } from '../rules/conclude.ts';
import type { Services } from './services.ts';
import { countFreeSlots, takeSlot } from './slots.ts';
import { partitions } from './store.ts';

const MOST_ATTEMPTS_WITHOUT_PROGRESS = 5;
const WAITERS_AT_A_TIME = 25;

/** An execution that a person started, and that can carry its own operation. */
export interface Volunteer {
  operationId: string;
  execution: string;
}

const executionName = (operationId: string, attempt: number) => `${operationId}-${attempt}`;

/** Answers false if the operation has to wait for a slot, and has joined the line for one. */
export async function startHolder(
  services: Services,
  record: DeploymentRecord,
  volunteer?: Volunteer,
): Promise<boolean> {
  const {
    name,
    endpoint,
    queue: [holder],
  } = record;
  if (!holder || record.run) return true;

  const seat = { operationId: holder.id, deployment: name };
  if (!(await takeSlot(services, endpoint, seat))) {
    // A person who is queued behind a schedule should not wait as long as the schedule would.
    const isAutomatic = record.queue.every(({ duty }) => duty);
    await services.store.waiters.write({ ...seat, endpoint, since: holder.createdAt, isAutomatic }, 0);
    // A slot freed just now found nobody in the line.
    if (!(await takeSlot(services, endpoint, seat))) return false;
  }

  const execution = volunteer?.operationId === holder.id ? volunteer.execution : executionName(holder.id, 1);
  const started = await services.store.deployments.update(name, (latest) => {
    if (latest.queue[0]?.id !== holder.id) return;
    latest.run ??= { attempt: 1, execution, attemptsWithoutProgress: 0, platformRequestIds: [] };
  });
  if (started.run?.execution === executionName(holder.id, 1)) await launch(services, started);
  return true;
}

/** Hands an endpoint's free slots to people first, and otherwise to those that have waited longest. */
export async function startWaiting(services: Services, endpoint: string): Promise<void> {
  const { store } = services;
  for (;;) {
    const waiters = await store.waiters.under(partitions.lineFor(endpoint), { limit: WAITERS_AT_A_TIME });
    for (const waiter of waiters) {
      if ((await countFreeSlots(services, endpoint)) <= 0) return;
      const record = await store.deployments.get(waiter.deployment);
      const stillFirst = record?.queue[0]?.id === waiter.operationId;
      if (stillFirst && !(await startHolder(services, record))) return;
      await store.waiters.remove(waiter);
    }
    if (waiters.length < WAITERS_AT_A_TIME) return;
  }
}

/** Gives a running operation a new execution if it has lost its own. All its progress is in the table. */
export async function resume(services: Services, record: DeploymentRecord): Promise<void> {
  const {
    run,
    queue: [holder],
  } = record;
  if (!holder || !run) return;

  const status = await services.workflows.statusOf(workflowOf(holder.action), run.execution);
  if (status === 'running') return;
  // A new execution can read as missing for a while. Starting the same name again is harmless.
  if (status === 'missing') return launch(services, record);

  const now = services.clock.now();
  const resumed = await services.store.deployments.update(record.name, (latest) => {
    if (latest.queue[0]?.id !== holder.id || latest.run?.execution !== run.execution) return;
    if (status === 'stopped' && callsRiddenBy(latest, holder.id).length === 0) latest.run.cancelledAt ??= now;
    if (++latest.run.attemptsWithoutProgress >= MOST_ATTEMPTS_WITHOUT_PROGRESS) {
      const detail = `${MOST_ATTEMPTS_WITHOUT_PROGRESS} executions in a row ended without progress. The last was ${run.execution}; its history has the cause.`;
      conclude(latest, holder, now, problem('stalled', detail));
      return;
    }
    nextAttempt(latest.run, holder.id);
  });
  await launch(services, resumed);
}

/** Retires the present execution, which leaves at its next step. */
export function nextAttempt(run: Run, operationId: string): void {
  run.execution = executionName(operationId, ++run.attempt);
}

export async function launch(
  { workflows }: Services,
  { name, run, queue: [holder] }: DeploymentRecord,
): Promise<void> {
  if (!holder || !run) return;
  await workflows.start(workflowOf(holder.action), run.execution, {
    deployment: name,
    operationId: holder.id,
  });
}
