// Gives the first operation in a queue its slot and its execution.
import { problem } from '../../../model/problem.ts';
import type { DeploymentRecord, SlotHolder } from '../../../model/records.ts';
import { executionName, workflowOf } from '../../../model/workflow.ts';
import { callsRiddenBy } from '../../rules/operations/calls.ts';
import { conclude } from '../../rules/operations/conclude.ts';
import { digest } from '../../rules/digest.ts';
import { secondsLeft } from '../../rules/operations/holding-off.ts';
import { addSeconds, HOUR } from '../../rules/time.ts';
import type { Services } from '../services.ts';
import { countFreeSlots, firstInLine, freeSlots, placeInLine, takeSlot } from './slots.ts';

const MOST_ATTEMPTS_WITHOUT_PROGRESS = 5;
/** Whoever frees a slot serves the line. The tick only makes sure, this seldom, that a place in it still stands. */
const LINE_TRUSTED_SECONDS = 2 * HOUR;

/** An execution that a person started, and that can carry its own operation. */
export interface Volunteer {
  operationId: string;
  execution: string;
}

/** Starts the first in a deployment's queue, or puts it in the line for a slot. */
export async function startHolder(
  services: Services,
  record: DeploymentRecord,
  volunteer?: Volunteer,
): Promise<void> {
  const { name, endpoint, queue, run, inLineUntil } = record;
  const [holder] = queue;
  const now = services.clock.now();
  if (!holder || run || secondsLeft(inLineUntil, now, LINE_TRUSTED_SECONDS) > 0) return;

  const place = placeInLine(record, holder);
  // Otherwise a morning's schedules, as they are admitted, would snatch each slot from a person who waits.
  const mustWait = place.isAutomatic && (await firstInLine(services, endpoint)) !== undefined;
  if (!mustWait && (await takeSlot(services, place))) return begin(services, place, volunteer);

  await services.store.waiters.write(place, 0);
  await services.store.deployments.update(name, (latest) => {
    const isAsItWas = !latest.run && digest(latest.queue) === digest(queue);
    if (isAsItWas) latest.inLineUntil = addSeconds(now, LINE_TRUSTED_SECONDS);
  });
  // A slot freed just now found nobody in the line.
  await startWaiting(services, endpoint);
}

async function begin(services: Services, { operationId, deployment }: SlotHolder, volunteer?: Volunteer) {
  const offered = volunteer?.operationId === operationId ? volunteer.execution : undefined;
  const started = await services.store.deployments.update(deployment, (latest) => {
    const [holder] = latest.queue;
    if (holder?.id !== operationId) return;
    const execution = offered ?? executionName(latest.name, holder, 1);
    latest.run ??= { attempt: 1, execution, attemptsWithoutProgress: 0, platformRequestIds: [] };
    latest.inLineUntil = undefined;
  });
  const [holder] = started.queue;
  const isOwn =
    holder?.id === operationId && started.run?.execution === executionName(started.name, holder, 1);
  if (isOwn) await launch(services, started);
}

/** Hands an endpoint's free slots to people first, and otherwise to those that have waited longest. */
export async function startWaiting(services: Services, endpoint: string): Promise<void> {
  const { store } = services;
  while ((await countFreeSlots(services, endpoint)) > 0) {
    const waiter = await firstInLine(services, endpoint);
    if (!waiter) return;
    if ((await store.deployments.get(waiter.deployment))?.queue[0]?.id === waiter.operationId) {
      if (!(await takeSlot(services, waiter))) return;
      await begin(services, waiter);
    }
    await store.waiters.remove(waiter);
  }
}

/** A crash, or a start that raced its own operation's end, can leave a slot with no work behind it. */
export async function mendSlots(services: Services, endpoint: string): Promise<void> {
  const { store } = services;
  for (const slotHolder of (await store.slots.get(endpoint))?.holders ?? []) {
    const record = await store.deployments.get(slotHolder.deployment);
    if (record?.queue[0]?.id !== slotHolder.operationId)
      await freeSlots(services, endpoint, [slotHolder.operationId]);
    else if (!record.run) await begin(services, slotHolder);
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
      const detail = `${MOST_ATTEMPTS_WITHOUT_PROGRESS} executions in a row ended without progress. ${latest.run.lastFailure ?? `The last was ${run.execution}.`} Its history has the cause.`;
      conclude(latest, holder, now, problem('stalled', detail));
      return;
    }
    nextAttempt(latest);
  });
  await launch(services, resumed);
}

/** Retires the present execution, which leaves at its next step. */
export function nextAttempt({ name, run, queue: [holder] }: DeploymentRecord): void {
  if (run && holder) run.execution = executionName(name, holder, ++run.attempt);
}

export async function launch(
  { workflows }: Services,
  { name, run, queue: [holder] }: DeploymentRecord,
): Promise<void> {
  if (!holder || !run) return;
  await workflows.start(workflowOf(holder.action), run.execution, {
    deployment: name,
    operationId: holder.id,
    action: holder.action,
  });
}
