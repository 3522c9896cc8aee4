// A disk is in one record's custody at a time: a deployment's, or its own while it is kept.
import type { Disk } from '../../../model/observation.ts';
import type { DeploymentRecord, KeptDisk } from '../../../model/records.ts';
import type { NeedOf } from '../goals/change.ts';
import { digest } from '../digest.ts';
import { addEvent } from '../operations/events.ts';
import { putInInventory } from './inventory.ts';
import { byTime } from '../time.ts';

export function keptDiskId(endpoint: string, platformId: string): string {
  return digest('disk', endpoint, platformId);
}

/** No deployment's name has a colon. */
export function keptDiskRecordName(id: string): string {
  return `disk:${id}`;
}

/** A disk can be kept many times. This tells a transfer that is repeated late from the current one. */
export function inCustodySince({ keptAt, returnedAt }: KeptDisk): string {
  return returnedAt ?? keptAt;
}

/** A kept disk's record after a transfer. Nothing, if that transfer has been overtaken. */
export function afterTransfer(
  current: DeploymentRecord | undefined,
  from: DeploymentRecord,
  { direction, ...disk }: DeploymentRecord['transfers'][number],
): DeploymentRecord | undefined {
  if (!current?.keptDisk) return direction === 'out' ? keptDiskRecord(from, disk) : undefined;
  const order = byTime(inCustodySince(current.keptDisk), inCustodySince(disk));
  if (direction === 'in') return order === 0 ? { ...current, gone: 'released', keptDisk: disk } : undefined;
  if (order >= 0) return undefined;

  // It was never attached, so it is still the disk that it was, from where it came.
  const { returnedAt } = disk;
  if (returnedAt) return { ...current, gone: undefined, keptDisk: { ...current.keptDisk, returnedAt } };
  // What its last record had yet to file and send goes along.
  return { ...keptDiskRecord(from, disk), ended: current.ended, unsent: current.unsent };
}

/** Gives up a loose disk. Settling then makes its own record. */
export function handOver(record: DeploymentRecord, { name, platformId, sizeGb }: Disk, at: string): void {
  const { inventory, observed } = record;
  const item = inventory.find((candidate) => candidate.platformId === platformId);
  if (!item || !observed) return;
  const isItsMachine = (candidate: { platformId: string }) => candidate.platformId === item.machineId;
  const machine = observed.machines.find(isItsMachine)?.component ?? inventory.find(isItsMachine)?.name;

  const id = keptDiskId(record.endpoint, platformId);
  const returnedAt = item.onLoan ? at : undefined;
  Object.assign(item, { handedOver: id, onLoan: undefined });
  observed.looseDisks = observed.looseDisks.filter((disk) => disk.platformId !== platformId);
  record.transfers.push({
    direction: 'out',
    id,
    name,
    platformId,
    sizeGb,
    fingerprint: item.fingerprint,
    deployment: record.name,
    machine,
    keptAt: at,
    returnedAt,
  });
  addEvent(record, { type: 'disk.kept', at, message: `The disk ${name} is kept as ${id}.` });
}

/** Takes in a kept disk that has been won. Settling then closes its own record. */
export function takeIn(
  record: DeploymentRecord,
  { name, keep, machine }: NeedOf<'take-disk'>,
  disk: KeptDisk,
): void {
  const { platformId, fingerprint } = disk;
  const machineId = machine.platformId;
  const earlier = [...record.removed, ...record.inventory].findLast((item) => item.platformId === platformId);
  putInInventory(record, {
    kind: 'disk',
    name,
    platformId,
    fingerprint,
    named: true,
    independent: true,
    keep,
    machineId,
    onLoan: true,
    returnedAfter: earlier?.returnedAfter ?? earlier?.origin,
  });
  record.transfers.push({ ...disk, direction: 'in' });
}

/** A kept disk's record, with the settings of the deployment that it came from. */
export function keptDiskRecord(from: DeploymentRecord, disk: KeptDisk): DeploymentRecord {
  const { endpoint, installation, platform, placement, team, owner, tags, provisionId, note } = from;
  const { id, name, platformId, fingerprint, keptAt } = disk;
  return {
    ...emptyRecord(),
    name: keptDiskRecordName(id),
    id: digest(id, keptAt),
    createdAt: keptAt,
    ...{ endpoint, installation, platform, placement, team, owner, tags, provisionId, note },
    protected: false,
    listsMachines: false,
    whole: true,
    keptDisk: disk,
    inventory: [{ kind: 'disk', name, platformId, fingerprint, named: true, independent: true }],
  };
}

export function emptyRecord() {
  return {
    inventory: [],
    removed: [],
    outputs: {},
    management: 'full' as const,
    wanted: [],
    declared: {},
    inputsChangedBy: [],
    drift: [],
    queue: [],
    pending: [],
    calls: [],
    lostCreates: [],
    duplicates: [],
    transfers: [],
    ended: [],
    unsent: [],
    eventCount: 0,
  };
}
