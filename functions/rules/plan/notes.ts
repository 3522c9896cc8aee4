// What whoever confirms or approves a deletion is told of each thing that goes.
import type { Disk, Machine, Observation } from '../../../model/observation.ts';
import { countOf, SOMEONE_ELSES } from '../../../model/wording.ts';

export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

export function aboutDisk({ sizeGb, stranger }: Disk): string {
  return sentences(`${sizeGb} GB.`, stranger && SOMEONE_ELSES);
}

function aboutMachine({ cpus, memoryMb, power, stranger }: Machine): string {
  const traits = [cpus && countOf(cpus, 'CPU'), memoryMb && `${memoryMb} MB`, `power ${power}`];
  return sentences(`${traits.filter(Boolean).join(', ')}.`, stranger && SOMEONE_ELSES);
}

/** By platform id. */
export function aboutEach({
  machines,
  others = [],
}: Pick<Observation, 'machines'> & Partial<Observation>): Map<string, string> {
  return new Map([
    ...machines.map((machine) => [machine.platformId, aboutMachine(machine)] as const),
    ...machines.flatMap(({ disks }) => disks).map((disk) => [disk.platformId, aboutDisk(disk)] as const),
    ...others
      .filter(({ stranger }) => stranger)
      .map(({ platformId }) => [platformId, SOMEONE_ELSES] as const),
  ]);
}
