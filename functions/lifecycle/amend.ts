import type { Deployment, Plan, PlannedChange } from '../../model/api.ts';
import { Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import type { DeploymentPatch } from '../../model/spec.ts';
import { digest } from '../rules/digest.ts';
import { addEvent } from '../rules/events.ts';
import { statusOf } from '../rules/standing.ts';
import { deploymentView } from '../rules/views.ts';
import { checkIdentity, requireDeployment } from './read.ts';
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
  return deploymentView(record);
}

export async function previewAmendment(
  services: Services,
  { deployment, patch, ifMatch }: Amendment,
): Promise<Plan> {
  const changes = changesOf(await requireDeployment(services, deployment, ifMatch), patch);
  return { planId: digest(changes), changes };
}

function changesOf(record: DeploymentRecord, patch: DeploymentPatch): PlannedChange[] {
  const status = statusOf(record);
  if (record.gone) throw new Refusal('wrong-state', `${record.name} was ${status}.`);
  if (status === 'destroying' && patch.protected) {
    throw new Refusal(
      'wrong-state',
      `${record.name} is already being destroyed. Cancel that operation first.`,
    );
  }
  return (['tags', 'protected', 'owner'] as const).flatMap((field) => {
    const [from, to] = [record[field], patch[field]];
    if (to === undefined || digest(from) === digest(to)) return [];
    return [{ target: record.name, field, from, to, restarts: false, losesData: false }];
  });
}
