import type { Machine } from '../../../model/observation.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { DiskSpec } from '../../../model/spec.ts';
import type { Change } from '../change.ts';

export function addDiskChanges(machine: Machine, { name, sizeGb }: DiskSpec, path: string): Change[] {
  const present = machine.disks.find((disk) => disk.name.toLowerCase() === name.toLowerCase());
  if (!present)
    return [{ kind: 'add-disk', key: `add-disk ${machine.platformId} ${name}`, machine, name, sizeGb }];
  if (present.sizeGb === sizeGb) return [];
  const message = `${machine.name} already has a disk "${present.name}" of ${present.sizeGb} GB. Choose another name.`;
  throw invalidInput({ path, message });
}
