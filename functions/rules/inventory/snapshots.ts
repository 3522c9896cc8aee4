// What Tenure knows of snapshots beyond what the platform shows: when it took them, and when they expire.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Machine, Observation } from '../../../model/observation.ts';
import type { Hardware, InventoryItem } from '../../../model/records/inventory.ts';
import { byId } from '../drift/wanted.ts';
import { revised } from '../revise.ts';
import { addSeconds } from '../time.ts';

export function expiryOf(item: InventoryItem | undefined): string | undefined {
  return item?.takenAt && item.keepForSeconds ? addSeconds(item.takenAt, item.keepForSeconds) : undefined;
}

/** `items` is the inventory, by platform id. */
export function snapshotsWithDates({ snapshots = [] }: Machine, items: Map<string, InventoryItem>) {
  return snapshots.map(({ name, platformId, createdAt }) => ({
    name,
    platformId,
    createdAt: createdAt ?? items.get(platformId)?.takenAt ?? null,
    expiresAt: expiryOf(items.get(platformId)) ?? null,
  }));
}

/**
 * No platform says what a snapshot holds, so its machine is noted when one that Tenure took is first seen. Its life
 * counts from then too, and not from the request, which may have waited days for an approver.
 */
export function noteSnapshotsTaken(
  record: DeploymentRecord,
  before: Observation,
  { machines }: Observation,
  at: string,
): DeploymentRecord {
  const known = byId(before.machines.flatMap(({ snapshots = [] }) => snapshots));
  const machineOf = new Map(
    machines.flatMap((machine) => (machine.snapshots ?? []).map(({ platformId }) => [platformId, machine])),
  );
  const inventory = record.observed.inventory.map((item) => {
    const machine = machineOf.get(item.platformId);
    if (!machine || !item.named) return item;
    if (!known.has(item.platformId)) return { hardware: hardwareOf(machine), takenAt: at, ...item };
    // It was seen before its call was known to have made it.
    return item.keepForSeconds ? { takenAt: at, ...item } : item;
  });
  return revised(record, { observed: { inventory } });
}

function hardwareOf({ cpus, memoryMb, disks }: Machine): Hardware {
  return { cpus, memoryMb, disks: disks.map(({ platformId, sizeGb }) => ({ platformId, sizeGb })) };
}
