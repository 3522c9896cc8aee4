// Gives the first operation in a queue its slot and its execution.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { problem } from '../../../model/problem.ts';
import type { SlotHolder } from '../../../model/records/endpoint.ts';
import { executionName, workflowOf } from '../../../model/workflow.ts';
import { callsSharedWith } from '../../rules/operations/calls.ts';
import { conclude } from '../../rules/operations/conclude.ts';
import { digest } from '../../rules/digest.ts';
import { secondsLeft } from '../../rules/operations/holding-off.ts';
import { revised, withRun } from '../../rules/revise.ts';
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
  const { name, endpoint, work } = record;
  const [holder] = work.queue;
  const now = services.clock.now();
  if (!holder || work.run || secondsLeft(work.inLineUntil, now, LINE_TRUSTED_SECONDS) > 0) return;

  const place = placeInLine(record, holder);
  // Otherwise a morning's schedules, as they are admitted, would snatch each slot from a person who waits.
  const mustWait = place.isAutomatic && (await firstInLine(services, endpoint)) !== undefined;
  if (!mustWait && (await takeSlot(services, place))) return begin(services, place, volunteer);

  await services.store.waiters.write(place, 0);
  await services.store.deployments.update(name, (latest) => {
    const isAsItWas = !latest.work.run && digest(latest.work.queue) === digest(work.queue);
    return isAsItWas
      ? revised(latest, { work: { inLineUntil: addSeconds(now, LINE_TRUSTED_SECONDS) } })
      : latest;
  });
  // A slot freed just now found nobody in the line.
  await startWaiting(services, endpoint);
}

async function begin(services: Services, { operationId, deployment }: SlotHolder, volunteer?: Volunteer) {
  const offered = volunteer?.operationId === operationId ? volunteer.execution : undefined;
  const started = await services.store.deployments.update(deployment, (latest) => {
    const [holder] = latest.work.queue;
    if (holder?.id !== operationId) return latest;
    const execution = offered ?? executionName(latest.name, holder, 1);
    const { run = { attempt: 1, execution, attemptsWithoutProgress: 0, platformRequestIds: [] } } =
      latest.work;
    return revised(latest, { work: { run, inLineUntil: undefined } });
  });
  const [holder] = started.work.queue;
  const isOwn =
    holder?.id === operationId && started.work.run?.execution === executionName(started.name, holder, 1);
  if (isOwn) await launch(services, started);
}

/** Hands an endpoint's free slots to people first, and otherwise to those that have waited longest. */
export async function startWaiting(services: Services, endpoint: string): Promise<void> {
  const { store } = services;
  while ((await countFreeSlots(services, endpoint)) > 0) {
    const waiter = await firstInLine(services, endpoint);
    if (!waiter) return;
    if ((await store.deployments.get(waiter.deployment))?.work.queue[0]?.id === waiter.operationId) {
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
    if (record?.work.queue[0]?.id !== slotHolder.operationId)
      await freeSlots(services, endpoint, [slotHolder.operationId]);
    else if (!record.work.run) await begin(services, slotHolder);
  }
}

/** Gives a running operation a new execution if it has lost its own. All its progress is in the table. */
export async function resume(services: Services, record: DeploymentRecord): Promise<void> {
  const [{ run }, [holder]] = [record.work, record.work.queue];
  if (!holder || !run) return;

  const status = await services.workflows.statusOf(workflowOf(holder.action), run.execution);
  if (status === 'running') return;
  // A new execution can read as missing for a while. Starting the same name again is harmless.
  if (status === 'missing') return launch(services, record);

  const now = services.clock.now();
  const resumed = await services.store.deployments.update(record.name, (latest) => {
    const { queue, run: ended } = latest.work;
    if (queue[0]?.id !== holder.id || ended?.execution !== run.execution) return latest;
    const isCancel = status === 'stopped' && callsSharedWith(latest, holder.id).length === 0;
    const attemptsWithoutProgress = ended.attemptsWithoutProgress + 1;
    const counted = withRun(latest, {
      attemptsWithoutProgress,
      ...(isCancel && { cancelledAt: ended.cancelledAt ?? now }),
    });
    if (attemptsWithoutProgress < MOST_ATTEMPTS_WITHOUT_PROGRESS) return nextAttempt(counted);
    const detail = `${MOST_ATTEMPTS_WITHOUT_PROGRESS} executions in a row ended without progress. ${ended.lastFailure ?? `The last was ${run.execution}.`} Its history has the cause.`;
    return conclude(counted, holder, now, problem('stalled', detail));
  });
  await launch(services, resumed);
}

/** Retires the present execution, which leaves at its next step. */
export function nextAttempt(record: DeploymentRecord): DeploymentRecord {
  const [{ run }, [holder]] = [record.work, record.work.queue];
  if (!run || !holder) return record;
  const attempt = run.attempt + 1;
  return withRun(record, { attempt, execution: executionName(record.name, holder, attempt) });
}

export async function launch({ workflows }: Services, { name, work }: DeploymentRecord): Promise<void> {
  const [holder] = work.queue;
  if (!holder || !work.run) return;
  await workflows.start(workflowOf(holder.action), work.run.execution, {
    deployment: name,
    operationId: holder.id,
    action: holder.action,
  });
}
