// A platform that can name a machine's disks only by their places gives them all new ids once it can do better.
import type { Disk, Machine } from '../../../model/observation.ts';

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
