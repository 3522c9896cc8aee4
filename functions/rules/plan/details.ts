// A request's settings, in a few words each.
import type { MachineSpec } from '../../../model/spec.ts';

/** Of a field that holds settings of its own, such as `inputs`, only their names. */
export function fieldDetails(
  fields: Record<string, string | number | boolean | object | null | undefined>,
): string[] {
  return Object.entries(fields).flatMap(([field, value]) => {
    if (value === undefined || value === null) return [];
    if (typeof value !== 'object') return [`${field}: ${String(value)}`];
    return [`${field}: ${(Array.isArray(value) ? value : Object.keys(value)).join(', ')}`];
  });
}

export function machineDetails({ name, image, size, cpus, memoryMb, disks }: MachineSpec): string {
  const sizes = disks?.map((disk) => (disk.sizeGb ? `${disk.name} ${disk.sizeGb} GB` : disk.name));
  return fieldDetails({ machine: name, image, size, cpus, memoryMb, disks: sizes }).join(', ');
}
