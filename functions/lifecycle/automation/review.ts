// Does what a deployment's lease and schedule call for now, and notes when to look again.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import { dueAt } from '../../rules/revise.ts';
import { notingLateStart } from '../../rules/schedules/schedule.ts';
import { busIsEnough, recipientsOf } from '../../rules/teams/recipients.ts';
import { addSeconds, earliestOf, hasCome, HOUR, secondsBetween } from '../../rules/time.ts';
import { agendaOf, dueNow, stopsStartsOrDeletes } from '../../rules/automation/agenda.ts';
import type { PolicyContext, ScheduledTask, ScheduledTaskOf } from '../../rules/automation/scheduled-task.ts';
import { enter, notePublished } from '../../rules/automation/entries.ts';
import { holdByRate } from '../../rules/leases/expiry.ts';
import { forgetTheFuture } from '../../rules/automation/heartbeat.ts';
import { afterUnpaused, isPaused } from '../../rules/automation/pauses.ts';
import { isUrgent } from '../../rules/operations/waits.ts';
import { admit } from '../admission/admit.ts';
import type { ReadPolicyContext } from './policy-context.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { completeUpgrade } from '../store/upgrade.ts';
import { watched } from '../../rules/hooks/departures.ts';
import { hooksFor } from '../../rules/hooks/selection.ts';

/** Answers with the record if it is due for a refresh, which is the caller's to hand out. */
export async function review(
  services: Services,
  name: string,
  policyContextOf: ReadPolicyContext,
): Promise<DeploymentRecord | undefined> {
  let due: ScheduledTask[] = [];
  const record = await services.store.deployments.replace(name, async (stored) => {
    if (!stored) return undefined;
    const upgraded = stored.awaitsUpgrade ? await completeUpgrade(services, stored) : stored;
    const before = watched(
      forgetTheFuture(upgraded, services.clock.now()),
      hooksFor(services.config, upgraded),
    );
    const policyContext = await policyContextOf(before);
    const entries = dueNow(before, policyContext).filter((task) => task.kind !== 'operation');
    const record = entries.reduce((next, entry) => enter(next, entry, policyContext), before);

    const canBeDone = (task: ScheduledTask) => task.kind !== 'operation' || mayJoinQueue(record, task);
    due = [...entries, ...dueNow(record, policyContext).filter(canBeDone)];
    const agenda = agendaOf(record, policyContext).filter(canBeDone);
    return dueAt(notingLateStart(record, policyContext), nextReview(record, agenda, policyContext));
  });
  if (!record) return undefined;

  if (record.outbox.unsent.length > 0) await settle(services, record);
  const resend = due.find((task) => task.kind === 'resend-notice');
  if (resend) await resendNotice(services, record, resend.sequence);
  const [first, second] = due.filter((task) => task.kind === 'operation');
  // While a destroy waits its turn the platform's lease is still renewed, or the platform would do the deleting.
  const isHeld =
    first?.request.action === 'destroy' &&
    !(await mayDestroy(services, record, await policyContextOf(record)));
  const work = isHeld ? second : first;
  if (work) await carryOut(services, record, work);
  return due.some(({ kind }) => kind === 'refresh') ? record : undefined;
}

/**
 * One automatic operation at a time, whose end calls for the next review. But a renewal and an expiry's stop have
 * to be in the queue to overtake whatever waits at its head.
 */
function mayJoinQueue(
  { work }: DeploymentRecord,
  { trigger, request, key }: ScheduledTaskOf<'operation'>,
): boolean {
  // A report to hooks makes way for whatever joins the queue behind it.
  const automatic = work.queue.filter(
    (each) => each.scheduledTask && (each.trigger !== 'hook' || trigger === 'hook'),
  );
  const mayOvertake =
    request.action === 'renew-lease' || (isUrgent(request, trigger) && request.action !== 'destroy');
  return automatic.every(
    ({ scheduledTask, action }) => mayOvertake && scheduledTask !== key && action !== 'destroy',
  );
}

/**
 * What is due stays due until it has been done, through a crash, without being written again. What a pause holds is
 * put off until the pause ends. If someone ends it sooner, the tick reviews everything.
 */
function nextReview(record: DeploymentRecord, agenda: ScheduledTask[], policyContext: PolicyContext) {
  const { now, pauses, refreshEverySeconds } = policyContext;
  const isHeld = (task: ScheduledTask) =>
    isPaused(policyContext) && stopsStartsOrDeletes(task) && hasCome(task.at, now);
  const next = agenda.find((task) => !isHeld(task));
  if (next && hasCome(next.at, now)) return earliestOf(now, record.automation.reviewAt);
  // When a grace ends depends on when the pause does.
  const graceIsPaused = record.desired.lease?.expiry !== undefined && isPaused(policyContext);
  if (!graceIsPaused && !agenda.some(isHeld)) return next?.at;
  return earliestOf(next?.at ?? addSeconds(now, refreshEverySeconds), afterUnpaused(now, 0, pauses));
}

/** If its deliveries are still being tried, they go on as they are. */
async function resendNotice(
  services: Services,
  { name, id, desired }: DeploymentRecord,
  sequence: number,
): Promise<void> {
  const { store, workers, bus, config, clock } = services;
  const event = await store.trail.get({ deploymentId: id, sequence });
  if (!event) return;
  const delivery = await store.deliveries.get(event.id);
  if (recipientsOf(event, config).length > 0 && (!delivery || delivery.endedAt)) await workers.notify(event);
  if (busIsEnough(event, desired.lease, config) && (await bus.publish([event])).length > 0)
    await store.deployments.update(name, (record) => notePublished(record, event, config, clock.now()));
}

async function carryOut(
  services: Services,
  record: DeploymentRecord,
  { trigger, request, key, reason }: ScheduledTaskOf<'operation'>,
): Promise<void> {
  const { name, id } = record;
  const { automaticCount = 0 } = record.automation;
  await admit(services, {
    deployment: name,
    ifMatch: id,
    request: { ...request, reason },
    actor: trigger,
    trigger,
    scheduledTask: key,
    identity: ['automatic', id, String(automaticCount), key, reason],
  }).catch((error: unknown) => {
    // Someone got in since the review, with a destroy, say. Whatever they wrote calls for the next one.
    if (!(error instanceof Refusal) || error.problem.status >= 500) throw error;
    services.log.info('Automatic work was overtaken', { deployment: name, why: error.message });
  });
}

/** A wrong clock or a wrong policy must not be able to empty a fleet before anyone notices. */
async function mayDestroy(services: Services, { name, id }: DeploymentRecord, policyContext: PolicyContext) {
  const { store } = services;
  const { now, policy } = policyContext;
  const { admitted } = await store.destroys.replace('all', (destroys = { admitted: {} }) => {
    const recent = Object.entries(destroys.admitted).filter(
      ([other, at]) => Math.abs(secondsBetween(at, now)) < HOUR && other !== id,
    );
    return {
      admitted: Object.fromEntries(
        recent.length < policy.maxDestroysPerHour ? [...recent, [id, now]] : recent,
      ),
    };
  });
  if (admitted[id]) return true;

  const held = await store.deployments.update(name, (record) =>
    enter(record, holdByRate(record, policyContext), policyContext),
  );
  await settle(services, held);
  return false;
}
