import type { Deployment, Plan, PlannedChange } from '../../model/api.ts';
import { Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import type { DeploymentPatch } from '../../model/spec.ts';
import { digest } from '../rules/digest.ts';
import { addEvent } from '../rules/events.ts';
import { planLine } from '../rules/plan.ts';
import { deletionUnderWay } from '../rules/standing.ts';
import { checkIdentity, requireDeployment, viewOf } from './read.ts';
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
  const record = await services.store.deployments.update(deployment, (record) => {
    checkIdentity(deployment, record, id);
    const changes = changesOf(record, patch);
    if (changes.length === 0) return;
    Object.assign(record, patch);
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
  const changes = changesOf(await requireDeployment(services, deployment, ifMatch), patch);
  return { planId: digest(changes), changes };
}

function changesOf(record: DeploymentRecord, patch: DeploymentPatch): PlannedChange[] {
  if (record.gone) throw new Refusal('wrong-state', `${record.name} was ${record.gone}.`);
  const deletion = deletionUnderWay(record);
  if (deletion && patch.protected && !record.protected) {
    throw new Refusal(
      'wrong-state',
      `It is too late: ${deletion.action} has begun on ${record.name}, as operation ${deletion.id}.`,
    );
  }
  return (['tags', 'protected', 'owner'] as const).flatMap((field) => {
    const [from, to] = [record[field], patch[field]];
    if (to === undefined || digest(from) === digest(to)) return [];
    return [planLine(record.name, field, from, to)];
  });
}
