// A request's settings, in a few words each.
import type { MachineSpec } from '../../../model/spec.ts';
import { amountText } from '../../../model/wording.ts';

/** For the fields whose names are not plain words. */
const wordsFor = new Map(
  Object.entries({
    allMachines: 'every machine',
    allowDataLoss: 'may lose data',
    allowRestart: 'may restart',
    cpus: 'CPUs',
    expiresIn: 'deleted after',
    hard: 'cuts the power',
    holdUntil: 'held until',
    ids: 'snapshots',
    keep: 'outlives its machine',
    keepDisks: 'keeps every data disk',
    memoryMb: 'memory',
    now: 'cannot be undone',
    replace: 'replaces a snapshot',
    sizeGb: 'size',
    window: 'can be undone for',
  }),
);

/** Of a field that holds settings of its own, such as `inputs`, only their names. */
export function fieldDetails(
  fields: Record<string, string | number | boolean | object | null | undefined>,
): string[] {
  return Object.entries(fields).flatMap(([field, value]) => {
    const words = wordsFor.get(field) ?? field;
    if (value === undefined || value === null || value === false) return [];
    if (value === true) return [words];
    if (typeof value !== 'object') return [`${words}: ${amountText(field, value)}`];
    return [`${words}: ${(Array.isArray(value) ? value : Object.keys(value)).join(', ')}`];
  });
}

export function machineDetails({ name, image, size, cpus, memoryMb, disks }: MachineSpec): string {
  const sizes = disks?.map((disk) => (disk.sizeGb ? `${disk.name} ${disk.sizeGb} GB` : disk.name));
  return fieldDetails({ machine: name, image, size, cpus, memoryMb, disks: sizes }).join(', ');
}
