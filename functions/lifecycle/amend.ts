import type { Deployment, Plan, PlannedChange } from '../../model/api.ts';
import { formatDuration } from '../../model/duration.ts';
import { Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import type { DeploymentPatch } from '../../model/spec.ts';
import { digest } from '../rules/digest.ts';
import { addEvent } from '../rules/events.ts';
import { planLine } from '../rules/plan.ts';
import { deletionUnderWay, statusOf } from '../rules/standing.ts';
import { replaceLease } from '../rules/timekeeping/entries.ts';
import { newLease } from '../rules/timekeeping/lease-terms.ts';
import { attachedNow } from '../rules/timekeeping/schedule.ts';
import { checkIdentity, requireDeployment, viewOf } from './read.ts';
import { requireSchedule } from './schedules.ts';
import type { Services } from './services.ts';
import { settle } from './settle.ts';

export interface Amendment {
  deployment: string;
  patch: DeploymentPatch;
  actor: string;
  ifMatch?: string;
}

/** Changes the record alone. It does not queue, so protecting a deployment beats a destroy that is waiting. */
export async function amend(
  services: Services,
  { deployment, patch, actor, ifMatch }: Amendment,
): Promise<Deployment> {
  const { id } = await requireDeployment(services, deployment, ifMatch);
  const checked = await withScheduleChecked(services, patch);
  const record = await services.store.deployments.update(deployment, (record) => {
    checkIdentity(deployment, record, id);
    const changes = applyPatch(services, record, checked);
    if (changes.length === 0) return;
    const message = changes.map(({ field, to }) => `${field} is now ${JSON.stringify(to)}.`).join(' ');
    addEvent(record, { type: 'deployment.updated', at: services.clock.now(), message, actor });
  });
  await settle(services, record);
  return viewOf(services, record);
}

export async function previewAmendment(
  services: Services,
  { deployment, patch, ifMatch }: Amendment,
): Promise<Plan> {
  const record = await requireDeployment(services, deployment, ifMatch);
  const changes = applyPatch(services, record, await withScheduleChecked(services, patch));
  return { planId: digest(changes), changes };
}

async function withScheduleChecked(services: Services, patch: DeploymentPatch): Promise<DeploymentPatch> {
  return patch.schedule
    ? { ...patch, schedule: (await requireSchedule(services, patch.schedule, 'schedule')).name }
    : patch;
}

function applyPatch(
  { config, clock }: Services,
  record: DeploymentRecord,
  patch: DeploymentPatch,
): PlannedChange[] {
  checkNotTooLate(record, patch);
  const { lease, schedule, ...plain } = patch;
  const [before, now] = [settingsOf(record), clock.now()];
  Object.assign(record, plain);
  if (lease !== undefined) replaceLease(record, lease ? newLease(lease, config.lease, now) : undefined, now);
  if (schedule !== undefined && schedule !== before.schedule)
    record.schedule = schedule ? attachedNow(schedule, now) : undefined;

  const changes = Object.entries(settingsOf(record)).flatMap(([field, to]) => {
    const from = before[field as keyof typeof before];
    return digest(from) === digest(to) ? [] : [planLine(record.name, field, from, to)];
  });
  if (changes.length > 0) record.reviewAt = now;
  return changes;
}

function settingsOf({ tags, owner, schedule, lease, ...record }: DeploymentRecord) {
  return {
    tags,
    protected: record.protected,
    owner,
    schedule: schedule?.name ?? null,
    'lease.expiresAt': lease?.expiresAt ?? null,
    'lease.grace': lease ? formatDuration(lease.graceSeconds) : null,
  };
}

function checkNotTooLate(record: DeploymentRecord, patch: DeploymentPatch): void {
  if (record.gone) throw new Refusal('wrong-state', `${record.name} was ${record.gone}.`);
  const deletion = deletionUnderWay(record);
  const wouldSaveIt =
    (patch.protected === true && !record.protected) ||
    (patch.lease !== undefined && statusOf(record) === 'destroying');
  if (deletion && wouldSaveIt) {
    throw new Refusal(
      'wrong-state',
      `It is too late: ${deletion.action} has begun on ${record.name}, as operation ${deletion.id}.`,
    );
  }
}
