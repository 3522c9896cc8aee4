// A platform that can name a machine's disks only by their places gives them all new ids once it can do better.
// An id of a place starts with its machine's.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Disk, Machine, Observation } from '../../../model/observation.ts';
import { byId } from '../drift/wanted.ts';
import { revised } from '../revise.ts';

const bootIdOf = ({ disks }: Machine) => disks.find(({ boot }) => boot)?.platformId;

/** What each disk was before, by its new id, if the machine's disks have all been given new ids. */
export function earlierSelves(was: Machine | undefined, is: Machine): Map<string, Disk> {
  const selves = new Map<string, Disk>();
  if (!was || bootIdOf(was) === bootIdOf(is)) return selves;
  const unpaired = new Set(was.disks);
  // Names tell disks of one size apart, but the record can have another name for a disk than the platform has.
  for (const byName of [true, false])
    for (const { platformId, name, sizeGb, boot } of is.disks) {
      const isAlike = (disk: Disk) =>
        disk.boot === boot && disk.sizeGb === sizeGb && (!byName || disk.name === name);
      const self = selves.has(platformId) ? undefined : [...unpaired].find(isAlike);
      if (self && unpaired.delete(self)) selves.set(platformId, self);
    }
  return selves;
}

/** A disk that was known by its place keeps its name under its new id, and does not pass for missing. */
export function followNewIds(record: DeploymentRecord, seen: Observation): DeploymentRecord {
  const { desired, observed } = record;
  const earlier = byId(observed.latest?.machines ?? []);
  const newIds = new Map(
    seen.machines.flatMap((is) =>
      [...earlierSelves(earlier.get(is.platformId), is)]
        .filter(([, self]) => self.platformId.startsWith(`${is.platformId}/`))
        .map(([platformId, self]) => [self.platformId, platformId]),
    ),
  );
  if (newIds.size === 0) return record;

  const moved = <Thing extends { platformId: string }>(thing: Thing): Thing => ({
    ...thing,
    platformId: newIds.get(thing.platformId) ?? thing.platformId,
  });
  const places = new Map([...newIds].map(([place, id]) => [id, place]));
  // A disk that had its lasting id before is in the inventory already.
  const known = byId(observed.inventory);
  const inventory = [
    ...observed.inventory.filter(({ platformId }) => !newIds.has(platformId)),
    ...[...newIds].flatMap(([place, id]) => (known.has(id) ? [] : (known.get(place) ?? []))).map(moved),
  ].map((item) => (places.has(item.platformId) ? { ...item, earlierId: places.get(item.platformId) } : item));
  return revised(record, {
    desired: { machines: desired.machines.map((wanted) => ({ ...wanted, disks: wanted.disks.map(moved) })) },
    observed: { inventory },
  });
}
