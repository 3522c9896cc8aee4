import type { Deployment, Plan, PlannedChange } from '../../model/api.ts';
import { Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import type { DeploymentPatch } from '../../model/spec.ts';
import { digest } from '../rules/digest.ts';
import { noteDrift } from '../rules/drift/compare.ts';
import { addEvent } from '../rules/events.ts';
import { applyPatch } from '../rules/settings.ts';
import { deletionUnderWay, statusOf } from '../rules/standing.ts';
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
    const changes = change(services, record, checked);
    if (changes.length === 0) return;
    const message = changes.map(({ field, to }) => `${field} is now ${JSON.stringify(to)}.`).join(' ');
    addEvent(record, { type: 'deployment.updated', at: services.clock.now(), message, actor });
    // A schedule outranks the power that is wanted.
    if (record.queue.length === 0) noteDrift(record, services.clock.now());
  });
  await settle(services, record);
  return viewOf(services, record);
}

export async function previewAmendment(
  services: Services,
  { deployment, patch, ifMatch }: Amendment,
): Promise<Plan> {
  const record = await requireDeployment(services, deployment, ifMatch);
  const changes = change(services, record, await withScheduleChecked(services, patch));
  return { planId: digest(changes), changes };
}

async function withScheduleChecked(services: Services, patch: DeploymentPatch): Promise<DeploymentPatch> {
  return patch.schedule
    ? { ...patch, schedule: (await requireSchedule(services, patch.schedule, 'schedule')).name }
    : patch;
}

function change(
  { config, clock }: Services,
  record: DeploymentRecord,
  patch: DeploymentPatch,
): PlannedChange[] {
  checkNotTooLate(record, patch);
  return applyPatch(record, patch, config.lease, clock.now());
}

function checkNotTooLate(record: DeploymentRecord, patch: DeploymentPatch): void {
  if (record.gone) throw new Refusal('wrong-state', `${record.name} was ${record.gone}.`);
  const deletion = deletionUnderWay(record);
  const wouldSaveIt =
    (patch.protected === true && !record.protected) ||
    patch.management === 'observe' ||
    (patch.lease !== undefined && statusOf(record) === 'destroying');
  if (deletion && wouldSaveIt) {
    throw new Refusal(
      'wrong-state',
      `It is too late: ${deletion.action} has begun on ${record.name}, as operation ${deletion.id}.`,
    );
  }
}
