// Azure snapshots disks, not machines. A machine's snapshot is one of each of its disks, and all their names end
// in the same stamp. The boot disk's stands for the set: it is taken last and deleted last.
import type { Observation, Resource, Snapshot } from '../../../model/observation.ts';
import type { Choice } from '../../lifecycle/ports/adapter.ts';
import { type Change, deletionKey, type NeedOf } from '../../rules/goals/change.ts';
import { callFor } from '../ways.ts';
import { typeOf, types } from './ids.ts';
import { deletion, type Planned } from './requests.ts';

const stampOf = (id: string) => id.slice(id.lastIndexOf('-'));

export function isBootSnapshot({ platformId }: Resource): boolean {
  return typeOf(platformId) === types.snapshot && /-os-[0-9a-f]{12}$/.test(platformId);
}

export function takingSnapshot(change: NeedOf<'snapshot'>, { results }: Choice): Planned[] {
  const { machine, name } = change;
  const machineId = machine.platformId;
  const [boot, data]: [Planned[], Planned[]] = [[], []];
  for (const disk of machine.disks.filter(({ boot, foreign }) => boot || !foreign)) {
    const place = disk.boot ? 'os' : `lun${String(disk.adapterState?.lun)}`;
    const request = { kind: 'snapshot', machineId, diskId: disk.platformId, place } as const;
    const makes = { kind: 'other', name: disk.boot ? name : `${name} (${disk.name})`, machineId } as const;
    const summary = `Snapshot ${disk.name} of ${machine.name}`;
    (disk.boot ? boot : data).push(callFor(change, place, summary, request, { makes, proof: 'task' }));
  }
  if (boot.length === 0) {
    const why = `${machine.name} has no managed disk, and Azure snapshots no other kind.`;
    return [callFor(change, 'os', `Snapshot ${machine.name}`, { kind: 'decline', why })];
  }
  return data.every(({ key }) => results.has(key)) ? boot : data;
}

export function deletingSnapshot(change: Change, snapshot: Snapshot, { others }: Observation): Planned[] {
  const parts = others.filter(
    ({ platformId }) =>
      typeOf(platformId) === types.snapshot && stampOf(platformId) === stampOf(snapshot.platformId),
  );
  return (parts.length > 0 ? parts : [snapshot]).map((part) => deletingPart(change, part));
}

export function deletingPart(change: Change, part: Snapshot): Planned {
  const covers = [deletionKey(part), change.key];
  return callFor(change, part.platformId, `Delete the snapshot ${part.name}`, deletion(part.platformId), {
    covers,
    way: 'delete',
  });
}
