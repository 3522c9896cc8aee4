import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { type Observation, resourcesIn } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { isVacant } from '../../rules/status/status.ts';
import { Owners } from '../import/owners.ts';
import { Claimants } from './claimants.ts';
import { collectEndpointNames } from './names.ts';
import { adapterFor, endpointOf, type Services } from '../services.ts';

function belongsTo(platformId: string, { name, keptDisk }: DeploymentRecord): Refusal {
  const whose = keptDisk ? `is the kept disk ${keptDisk.id}` : `belongs to the deployment ${name}`;
  return new Refusal('wrong-state', `${platformId} ${whose}.`);
}

/** Makes what a deployment made, or is about to, its own, unless it belongs to another that is still managed. */
export async function claimMade(
  services: Services,
  record: DeploymentRecord,
  platformId: string,
): Promise<void> {
  await new Claimants(services, endpointOf(services, record)).replace(platformId, record, (others) => {
    const owner = others.find((other) => !other.gone && !isVacant(other));
    if (owner) throw belongsTo(platformId, owner);
  });
}

/** The same for an id that a person gave, which can also be that of a kept disk or of a part of another deployment. */
export async function claim(services: Services, record: DeploymentRecord, platformId: string): Promise<void> {
  await collectEndpointNames(services);
  const { discovery } = adapterFor(services, record);
  const holder = await discovery.locate(platformId).catch((error: unknown) => {
    // What cannot be imported is in no deployment that another record could have.
    if (!(error instanceof Refusal && error.problem.status < 500)) throw error;
  });
  const owners = new Owners(services, record.endpoint);
  const owner =
    (holder && (await owners.of(holder, record))) ??
    (await owners.of({ kind: 'disk', name: platformId, platformId }, record));
  if (owner) throw belongsTo(platformId, owner);
  await claimMade(services, record, platformId);
}

/**
 * A disk that can stand alone is not covered by its deployment's claim, so it gets one that an import will find.
 * Whose it is has been settled by the kept disks' records, and an earlier claim is only out of date.
 */
export async function signForNewDisks(
  services: Services,
  record: DeploymentRecord,
  seen: Observation,
): Promise<void> {
  const idsIn = (observation?: Observation) =>
    new Set(observation && resourcesIn(observation).map(({ platformId }) => platformId));
  const [before, now] = [idsIn(record.observed.latest), idsIn(seen)];
  for (const { platformId, independent, handedOver } of record.observed.inventory) {
    if (!independent || handedOver || before.has(platformId) || !now.has(platformId)) continue;
    await new Claimants(services, endpointOf(services, record)).replace(platformId, record, () => undefined);
  }
}
