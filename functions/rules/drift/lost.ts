// The machines and disks that have gone between two observations, though Tenure did not delete them.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { type Observation, resourcesIn } from '../../../model/observation.ts';
import { deletionKey } from '../goals/change.ts';
import { earlierSelves } from '../inventory/disk-ids.ts';
import { recentChanges } from '../inventory/own-work.ts';
import { byId } from './wanted.ts';

/** Answers with their platform ids. */
export function lostBetween(record: DeploymentRecord, before: Observation, after: Observation): Set<string> {
  const { work, observed } = record;
  const [holder] = work.queue;
  // A forgotten call may have deleted several things, and nothing says which.
  if (work.run?.lostCalls && holder?.deletes) return new Set();
  const changes = new Set(recentChanges(record, holder?.id));
  if (['delete', 'update-inputs', 'run'].some((key) => changes.has(key))) return new Set();

  const [items, machines] = [byId(observed.inventory), byId(after.machines)];
  const present = new Set(resourcesIn(after).map(({ platformId }) => platformId));
  for (const was of before.machines) {
    const is = machines.get(was.platformId);
    const stillThere = is?.disksInDoubt ? was.disks : is ? earlierSelves(was, is).values() : [];
    for (const { platformId } of stillThere) present.add(platformId);
  }

  const lost = resourcesIn(before).filter((resource) => {
    const { kind, platformId } = resource;
    if ((kind !== 'machine' && kind !== 'disk') || present.has(platformId)) return false;
    const { machineId = platformId, handedOver, notOwnedReason } = items.get(platformId) ?? {};
    const ownWays = [
      deletionKey(resource),
      deletionKey({ platformId: machineId }),
      `run ${machineId}`,
      ...(kind === 'disk' ? [`revert ${machineId}`] : []),
    ];
    // A teardown does not look for what it spares.
    const isOutOfSight =
      handedOver !== undefined || (notOwnedReason !== undefined && holder?.action === 'destroy');
    return !isOutOfSight && !ownWays.some((key) => changes.has(key));
  });
  return new Set(lost.map(({ platformId }) => platformId));
}
