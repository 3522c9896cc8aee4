// What a deployment had when it was last there. A platform forgets a machine's address as soon as it stops.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Observation } from '../../../model/observation.ts';
import { revised } from '../revise.ts';

/** For a record that has the new observation. Keeps what `before` showed and that no longer does. */
export function withLastKnown(record: DeploymentRecord, before: Observation): DeploymentRecord {
  const { latest, inventory, last } = record.observed;
  const [was, is] = [before, latest].map(
    (seen) => new Map(seen?.machines.map(({ platformId, addresses }) => [platformId, addresses])),
  );
  const remembered = inventory.map((item) => {
    const [earlier = [], now = []] = [was?.get(item.platformId), is?.get(item.platformId)];
    if (now.length > 0) return { ...item, lastAddresses: undefined };
    return earlier.length > 0 ? { ...item, lastAddresses: earlier } : item;
  });
  const hasGone = before.exists && !latest?.exists;
  const isTeardown = record.work.queue[0]?.action === 'destroy';
  const hasLostMachines = before.machines.length > (latest?.machines.length ?? 0);
  // A teardown takes a deployment apart, and it is remembered as it was before the first machine went.
  const whole =
    hasGone || (isTeardown && hasLostMachines) ? (last ?? record.work.run?.first ?? before) : undefined;
  return revised(record, {
    observed: {
      inventory: remembered,
      last: whole ?? (record.whole && latest?.exists && !isTeardown ? undefined : last),
    },
  });
}

export function lastAddresses({ observed }: DeploymentRecord, platformId: string): string[] {
  const isIt = (thing: { platformId: string }) => thing.platformId === platformId;
  const shown = observed.latest?.machines.find(isIt)?.addresses ?? [];
  return shown.length > 0
    ? shown
    : ((observed.inventory.find(isIt) ?? observed.removed.find(isIt))?.lastAddresses ?? []);
}

/** Its machines or, once it has gone, those that it last had. */
export function machineFacts(
  record: DeploymentRecord,
): { name: string; platformId: string; addresses: string[] }[] {
  const { latest, last, inventory, removed } = record.observed;
  const remembered = new Map([...removed, ...inventory].map((item) => [item.platformId, item.lastAddresses]));
  return ((latest?.exists ? latest : last)?.machines ?? []).map(({ name, platformId, addresses }) => ({
    name,
    platformId,
    addresses: latest?.exists && addresses.length > 0 ? addresses : (remembered.get(platformId) ?? []),
  }));
}
