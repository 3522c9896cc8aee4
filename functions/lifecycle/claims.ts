import { Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import { isVacant } from '../rules/standing.ts';
import type { Services } from './services.ts';

/** Makes a platform object this deployment's, unless it belongs to another that is still managed. */
export async function claim(
  { store }: Services,
  record: DeploymentRecord,
  platformId: string,
): Promise<void> {
  const id = { endpoint: record.endpoint, platformId };
  await store.claims.replace(id, async (current) => {
    const owner =
      current && current.deploymentId !== record.id && (await store.deployments.get(current.deployment));
    if (owner && owner.id === current.deploymentId && !owner.gone && !isVacant(owner)) {
      throw new Refusal('wrong-state', `${platformId} belongs to the deployment ${owner.name}.`);
    }
    return { ...id, deployment: record.name, deploymentId: record.id };
  });
}
