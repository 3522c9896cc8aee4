// A platform that can name a machine's disks only by their places gives them all new ids once it can do better.
// An id of a place starts with its machine's.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Disk, Machine, Observation } from '../../../model/observation.ts';
import { byId, editWanted } from '../drift/wanted.ts';

const bootIdOf = ({ disks }: Machine) => disks.find(({ boot }) => boot)?.platformId;

/** What each disk was before, by its new id, if the machine's disks have all been given new ids. */
export function earlierSelves(was: Machine | undefined, is: Machine): Map<string, Disk> {
  const selves = new Map<string, Disk>();
  if (!was || bootIdOf(was) === bootIdOf(is)) return selves;
  const unpaired = new Set(was.disks);
  for (const { platformId, sizeGb, boot } of is.disks) {
    const self = [...unpaired].find((disk) => disk.boot === boot && disk.sizeGb === sizeGb);
    if (self && unpaired.delete(self)) selves.set(platformId, self);
  }
  return selves;
}

/** A disk that was wanted by its place is wanted by its new id, or it would pass for missing. */
export function followNewIds(
  record: DeploymentRecord,
  before: Observation,
  after: Observation,
): DeploymentRecord {
  const earlier = byId(before.machines);
  return editWanted(record, after.machines, (wanted, is) => {
    const selves = [...earlierSelves(earlier.get(is.platformId), is)];
    const placed = selves.filter(([, self]) => self.platformId.startsWith(`${is.platformId}/`));
    const newIds = new Map(placed.map(([platformId, self]) => [self.platformId, platformId]));
    const disks = wanted.disks.map((disk) => ({
      ...disk,
      platformId: newIds.get(disk.platformId) ?? disk.platformId,
    }));
    return { ...wanted, disks };
  });
}
