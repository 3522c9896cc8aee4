// What whoever confirms or approves a deletion is told of each thing that goes.
import type { PlannedChange } from '../../../model/api.ts';
import type { Disk, Machine, Observation } from '../../../model/observation.ts';
import { countOf, memoryText } from '../../../model/wording.ts';

const SOMEONE_ELSES = 'This is someone else’s: Tenure neither made it nor was given it.';

export const OUTLIVES_ITS_MACHINE =
  'This resource stays in the deployment, and is deleted when the deployment is destroyed.';

export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

export function aboutDisk({ sizeGb, stranger }: Disk): string {
  return sentences(sizeGb > 0 && `${sizeGb} GB.`, stranger && SOMEONE_ELSES);
}

function aboutMachine({ cpus, memoryMb, power, stranger }: Machine): string {
  const traits = [cpus && countOf(cpus, 'CPU'), memoryMb && memoryText(memoryMb), `power ${power}`];
  return sentences(`${traits.filter(Boolean).join(', ')}.`, stranger && SOMEONE_ELSES);
}

export type Remarks = Pick<PlannedChange, 'note' | 'stranger'>;

export function remarksOn({ stranger }: { stranger?: boolean }, note: string): Remarks {
  return { note, ...(stranger && { stranger }) };
}

/** By platform id. */
export function aboutEach({
  machines,
  others = [],
}: Pick<Observation, 'machines'> & Partial<Observation>): Map<string, Remarks> {
  return new Map<string, Remarks>([
    ...machines.map((machine) => [machine.platformId, remarksOn(machine, aboutMachine(machine))] as const),
    ...machines
      .flatMap(({ disks }) => disks)
      .map((disk) => [disk.platformId, remarksOn(disk, aboutDisk(disk))] as const),
    ...others
      .filter(({ stranger }) => stranger)
      .map((other) => [other.platformId, remarksOn(other, SOMEONE_ELSES)] as const),
  ]);
}
