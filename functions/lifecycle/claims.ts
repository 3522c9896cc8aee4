import { type Observation, resourcesIn } from '../../model/observation.ts';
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

/**
 * A disk that can stand alone is not covered by its deployment's claim, so it gets one that an import will find.
 * Whose it is has been settled by the kept disks' records, and an earlier claim is only out of date.
 */
export async function signForNewDisks(
  { store }: Services,
  record: DeploymentRecord,
  seen: Observation,
): Promise<void> {
  const idsIn = (observation?: Observation) =>
    new Set(observation && resourcesIn(observation).map(({ platformId }) => platformId));
  const [before, now] = [idsIn(record.observed), idsIn(seen)];
  for (const { platformId, independent, handedOver } of record.inventory) {
    if (!independent || handedOver || before.has(platformId) || !now.has(platformId)) continue;
    const id = { endpoint: record.endpoint, platformId };
    await store.claims.replace(id, () => ({ ...id, deployment: record.name, deploymentId: record.id }));
  }
}
