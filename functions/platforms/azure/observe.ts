// Reads each id in the ledger. No listing is trusted to say that something is gone.
import * as z from 'zod';
import type { Disk, Observation, Resource } from '../../../model/observation.ts';
import type { InventoryItem } from '../../../model/records.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import type { ArmApi } from './api.ts';
import { nameOf } from './ids.ts';
import { machineFrom } from './machine.ts';
import { sizesIn } from './sizes.ts';
import { isBootSnapshot } from './snapshots.ts';
import { AnyResource, fingerprintOf, isSuccess, ManagedDisk, type VmSize } from './wire.ts';

const Unreadable = z.object({ unreadable: z.record(z.string(), z.string()) });

export function whyUnreadable({ adapterState }: Observation, id: string): string | undefined {
  return Unreadable.safeParse(adapterState).data?.unreadable[id];
}

export async function observe(api: ArmApi, { inventory }: Subject): Promise<Observation> {
  const ofKind = (wanted: Resource['kind']) => inventory.filter(({ kind }) => kind === wanted);
  const unreadable: Record<string, string> = {};
  /** Not knowing is never gone. */
  async function readOther(id: string): Promise<AnyResource | undefined> {
    const { found, unreadable: why } = await api.tryToGet(id);
    if (why) unreadable[id] = why;
    return why ? { properties: {} } : found;
  }
  const [vms, disks, others, records] = await Promise.all([
    present(ofKind('machine'), (id) => api.machine(id)),
    present(ofKind('disk'), (id) => api.get(id, ManagedDisk)),
    present(ofKind('other'), readOther),
    present(ofKind('deployment'), (id) => api.get(id, AnyResource)),
  ]);
  const rest = [...others, ...records];
  const sizes = new Map<string, VmSize[]>();
  for (const location of new Set(vms.map(({ found }) => found.location)))
    sizes.set(location, await sizesIn(api, location));

  const ledger = {
    disks: new Map(disks.map(({ item, found }) => [item.platformId, found])),
    others: new Map(
      rest
        .filter(({ item }) => !item.ownershipUnknownReason && !unreadable[item.platformId])
        .map(({ item, found }) => [item.platformId, found]),
    ),
    snapshots: rest.map(({ item }) => item).filter(isBootSnapshot),
  };
  const machines = await Promise.all(
    vms.map(({ item, found }) => machineFrom(api, item, found, sizes.get(found.location) ?? [], ledger)),
  );
  const onMachines = new Set(
    machines
      .flatMap(({ disks, snapshots = [] }) => [...disks, ...snapshots])
      .map(({ platformId }) => platformId),
  );
  const isApart = ({ item }: { item: InventoryItem }) => !onMachines.has(item.platformId);
  const record = records[0]?.found;

  return {
    exists: vms.length + rest.length > 0,
    ...(!(record && isSuccess(record.properties.provisioningState)) && { unfinished: true }),
    machines,
    looseDisks: disks.filter(isApart).map(({ item, found }) => looseDisk(item.platformId, found)),
    others: rest.filter(isApart).map(({ item: { kind, platformId }, found }) => ({
      kind,
      platformId,
      name: found.name ?? nameOf(platformId),
    })),
    ...(Object.keys(unreadable).length > 0 && { adapterState: { unreadable } }),
  };
}

/** Something else under the same id is a stranger's, and ours is gone. */
async function present<Found extends AnyResource>(
  items: InventoryItem[],
  read: (id: string) => Promise<Found | undefined>,
) {
  const results = await Promise.all(
    items.map(async (item) => ({ item, found: await read(item.platformId) })),
  );
  return results.flatMap(({ item, found }) => {
    const fingerprint = found && fingerprintOf(found);
    const isAnother = item.fingerprint && fingerprint && fingerprint !== item.fingerprint;
    return found && !isAnother ? [{ item, found }] : [];
  });
}

function looseDisk(platformId: string, { name, managedBy, properties }: ManagedDisk): Disk {
  return {
    name,
    platformId,
    sizeGb: properties.diskSizeGB,
    boot: Boolean(properties.osType),
    independent: true,
    ...(managedBy && { inUseElsewhere: true }),
  };
}
