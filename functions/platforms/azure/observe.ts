// Reads each id in the ledger. No listing is trusted to say that something is gone.
import * as z from 'zod';
import type { Observation, Resource } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { Purpose, Subject } from '../../lifecycle/ports/adapter.ts';
import type { ArmApi } from './api.ts';
import { diskFrom } from './disks.ts';
import { orDenial, type Reading } from './errors.ts';
import { nameOf } from './ids.ts';
import { type Ledger, machineFrom, unreadMachine } from './machine.ts';
import { isBootSnapshot } from './snapshots.ts';
import { ManagedDisk } from './vm.ts';
import { AnyResource, isAnotherThan, isSuccess } from './wire.ts';

const Unreadable = z.object({ unreadable: z.record(z.string(), z.string()) });

type Present<Found> = Reading<Found> & { item: InventoryItem };

export function whyUnreadable({ adapterState }: Observation, id: string): string | undefined {
  return Unreadable.safeParse(adapterState).data?.unreadable[id];
}

export async function observe(api: ArmApi, subject: Subject, purpose: Purpose = {}): Promise<Observation> {
  const { inventory, lastSeen } = subject;
  const ofKind = (wanted: Resource['kind']) => inventory.filter(({ kind }) => kind === wanted);
  const [vms, disks, others, records] = await Promise.all([
    present(ofKind('machine'), (id) => api.machine(id)),
    present(ofKind('disk'), (id) => api.get(id, ManagedDisk)),
    present(ofKind('other'), (id) => api.get(id, AnyResource)),
    present(ofKind('deployment'), (id) => api.get(id, AnyResource)),
  ]);
  const rest = [...others, ...records];
  const all = [...vms, ...disks, ...rest];
  const denied = all.filter(({ unreadable }) => unreadable);
  // With no machine in sight there is nothing to go on with, except for a teardown.
  if (!purpose.inTeardown) checkSomeAreReadable(vms);
  if (denied.length === inventory.length) checkSomeAreReadable(all);

  const ledger: Ledger = {
    disks: new Map(disks.map(({ item, found }) => [item.platformId, found])),
    others: new Map(
      rest.flatMap(({ item, found }) =>
        found && !item.ownershipUnknownReason ? [[item.platformId, found]] : [],
      ),
    ),
    snapshots: rest.map(({ item }) => item).filter(isBootSnapshot),
    lastSeen,
  };
  const machines = await Promise.all(
    vms.map(async ({ item, found, unreadable = '' }) =>
      found ? machineFrom(api, item, found, ledger) : unreadMachine(item, unreadable, ledger),
    ),
  );
  const onMachines = new Set(
    machines
      .flatMap(({ disks, snapshots = [] }) => [...disks, ...snapshots])
      .map(({ platformId }) => platformId),
  );
  const isApart = ({ item }: { item: InventoryItem }) => !onMachines.has(item.platformId);
  const unreadable = Object.fromEntries(denied.map(({ item, unreadable }) => [item.platformId, unreadable]));

  return {
    exists: vms.length + rest.length > 0,
    ...(isUnfinished(records[0], lastSeen) && { unfinished: true }),
    machines,
    looseDisks: disks.filter(isApart).map(({ item, found }) => ({
      ...diskFrom(item.platformId, found, undefined, lastSeen),
      ...(found?.managedBy && { inUseElsewhere: true }),
    })),
    others: rest.filter(isApart).map(({ item: { kind, platformId }, found }) => ({
      kind,
      platformId,
      name: found?.name ?? nameOf(platformId),
    })),
    ...(denied.length > 0 && { adapterState: { unreadable } }),
  };
}

function checkSomeAreReadable(things: Reading<unknown>[]): void {
  const why = things[0]?.unreadable;
  if (why && things.every(({ unreadable }) => unreadable)) throw new Refusal('platform-refused', why);
}

function isUnfinished(record: Reading<AnyResource> | undefined, lastSeen: Observation | undefined): boolean {
  if (!record) return true;
  const state = record.found?.properties.provisioningState;
  return state ? !isSuccess(state) : !lastSeen?.exists || lastSeen.unfinished === true;
}

/** Not knowing is never gone. Something else under the same id is a stranger's, and ours is gone. */
async function present<Found extends AnyResource>(
  items: InventoryItem[],
  read: (id: string) => Promise<Found | undefined>,
): Promise<Present<Found>[]> {
  const readings = await Promise.all(
    items.map(async (item) => ({ item, ...(await orDenial(read(item.platformId))) })),
  );
  return readings.filter(
    ({ item, found, unreadable }) => unreadable ?? (found && !isAnotherThan(item.fingerprint, found)),
  );
}
