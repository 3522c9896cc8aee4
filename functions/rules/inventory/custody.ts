// A disk is in one record's custody at a time: a deployment's, or its own while it is kept.
import type { DeploymentRecord, DiskTransfer } from '../../../model/records/deployment.ts';
import type { Disk } from '../../../model/observation.ts';
import type { KeptDisk } from '../../../model/records/inventory.ts';
import { metered } from '../cost/meter.ts';
import type { NeedOf } from '../goals/change.ts';
import { digest } from '../digest.ts';
import { withEvent } from '../operations/events.ts';
import { blankRecord, revised, withItem, withObservation } from '../revise.ts';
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
  { direction, ...disk }: DiskTransfer,
): DeploymentRecord | undefined {
  // Its hours begin when the deployment's ended, however late the transfer is settled.
  const kept = (record: DeploymentRecord) => metered(record, inCustodySince(disk));
  if (current?.kind !== 'kept-disk')
    return direction === 'out' ? kept(keptDiskRecord(from, disk)) : undefined;
  const order = byTime(inCustodySince(current.keptDisk), inCustodySince(disk));
  if (direction === 'in') return order === 0 ? { ...current, gone: 'released', keptDisk: disk } : undefined;
  if (order >= 0) return undefined;

  // It was never attached, so it is still the disk that it was, from where it came.
  const { returnedAt } = disk;
  if (returnedAt) return kept({ ...current, gone: undefined, keptDisk: { ...current.keptDisk, returnedAt } });
  // What its last record had yet to file and send goes along.
  const { ended, unsent } = current.outbox;
  const { meter } = kept({ ...current, gone: 'released' });
  return kept(revised(keptDiskRecord(from, disk), { meter, outbox: { ended, unsent } }));
}

function withTransfer(record: DeploymentRecord, transfer: DiskTransfer): DeploymentRecord {
  return revised(record, { outbox: { transfers: [...record.outbox.transfers, transfer] } });
}

/** Gives up a loose disk. Settling then makes its own record. */
export function handOver(
  record: DeploymentRecord,
  { name, platformId, sizeGb }: Disk,
  at: string,
): DeploymentRecord {
  const { inventory, latest } = record.observed;
  const item = inventory.find((candidate) => candidate.platformId === platformId);
  if (!item || !latest) return record;
  const isItsMachine = (candidate: { platformId: string }) => candidate.platformId === item.machineId;
  const machine = latest.machines.find(isItsMachine)?.component ?? inventory.find(isItsMachine)?.name;

  const id = keptDiskId(record.endpoint, platformId);
  let next = withItem(record, platformId, { handedOver: id, onLoan: undefined });
  next = withObservation(next, {
    looseDisks: latest.looseDisks.filter((disk) => disk.platformId !== platformId),
  });
  next = withTransfer(next, {
    direction: 'out',
    id,
    name,
    platformId,
    sizeGb,
    fingerprint: item.fingerprint,
    deployment: record.name,
    machine,
    keptAt: at,
    returnedAt: item.onLoan ? at : undefined,
  });
  return withEvent(next, { type: 'disk.kept', at, message: `The disk ${name} is kept as ${id}.` });
}

/** Takes in a kept disk that has been won. Settling then closes its own record. */
export function takeIn(
  record: DeploymentRecord,
  { name, keep, machine }: NeedOf<'take-disk'>,
  disk: KeptDisk,
): DeploymentRecord {
  const { platformId, fingerprint } = disk;
  const { removed, inventory } = record.observed;
  const earlier = [...removed, ...inventory].findLast((item) => item.platformId === platformId);
  return putInInventory(withTransfer(record, { ...disk, direction: 'in' }), {
    kind: 'disk',
    name,
    platformId,
    fingerprint,
    named: true,
    independent: true,
    keep,
    machineId: machine.platformId,
    onLoan: true,
    returnedAfter: earlier?.returnedAfter ?? earlier?.rootOperationId,
  });
}

/** Holds a kept disk for the operation that is attaching it, or lets go of it. */
export function withTaker(record: DeploymentRecord, takenBy: string | undefined): DeploymentRecord {
  return record.kind === 'kept-disk' ? { ...record, keptDisk: { ...record.keptDisk, takenBy } } : record;
}

/** A kept disk's record, with the settings of the deployment that it came from. */
export function keptDiskRecord(from: DeploymentRecord, disk: KeptDisk): DeploymentRecord {
  const { endpoint, installation, platform, placement, team, owner, provisionId, adapterState } = from;
  const { id, name, platformId, fingerprint, keptAt } = disk;
  const blank: DeploymentRecord = {
    ...blankRecord(),
    kind: 'kept-disk',
    keptDisk: disk,
    name: keptDiskRecordName(id),
    id: digest(id, keptAt),
    createdAt: keptAt,
    ...{ endpoint, installation, platform, placement, team, owner, provisionId, adapterState },
    listsMachines: false,
    whole: true,
  };
  return revised(blank, {
    desired: { tags: from.desired.tags },
    observed: {
      inventory: [{ kind: 'disk', name, platformId, fingerprint, named: true, independent: true }],
    },
  });
}
