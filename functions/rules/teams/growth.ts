// What a request adds to a team's usage and to a deployment's record.
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import type { Lookups, Size } from '../../../model/payload.ts';
import { type DeploymentSpec, type MachineSpec, sourceOf } from '../../../model/spec.ts';
import type { Usage } from '../../../model/teams.ts';
import { type Change, ofKind } from '../goals/change.ts';
import { leastMachine, mostOf, sumOf } from './usage.ts';

export function growthFrom(changes: Change[], lookups: Lookups): Partial<Usage>[] {
  const [create] = ofKind(changes, 'create');
  if (create) return creating(create.spec, lookups);
  return [
    ...making(
      ofKind(changes, 'create-machine').map((change) => change.spec),
      lookups,
    ),
    ...ofKind(changes, 'resize').map(({ machine, to }) => rise(machine, to)),
    ...ofKind(changes, 'add-disk').map(({ sizeGb }) => ({ diskGb: sizeGb })),
    ...ofKind(changes, 'grow-disk').map(({ disk, sizeGb }) => ({ diskGb: sizeGb - disk.sizeGb })),
  ];
}

export function creating(spec: DeploymentSpec, lookups: Lookups): Usage[] {
  return sourceOf(spec) && !spec.machines?.length ? [leastMachine] : making(spec.machines ?? [], lookups);
}

/** A request that names no machine may be about all of them. */
export function forEachMachine(
  { observed }: DeploymentRecord,
  names: string[] | undefined,
  part: Partial<Usage>,
): Partial<Usage>[] {
  return Array.from(
    { length: names?.length ?? Math.max(1, observed.latest?.machines.length ?? 0) },
    () => part,
  );
}

export function making(specs: MachineSpec[], { sizes = {} }: Lookups): Usage[] {
  return specs.map(({ size, disks = [], ...own }) => {
    const { cpus, memoryMb } = size ? (sizes[size] ?? {}) : own;
    // A kept disk is the team's already.
    const { diskGb } = sumOf(disks.map(({ id, sizeGb }) => ({ diskGb: id ? 0 : sizeGb })));
    return mostOf([leastMachine, { cpus, memoryMb, diskGb }]);
  });
}

export function rise(from: Size, to: Size): Partial<Usage> {
  const of = (measure: 'cpus' | 'memoryMb') => Math.max(0, (to[measure] ?? 0) - (from[measure] ?? 0));
  return { cpus: of('cpus'), memoryMb: of('memoryMb') };
}

/** Machines and their data disks. */
export function itemsIn(specs: MachineSpec[]): number {
  return specs.reduce((count, { disks = [] }) => count + 1 + disks.length, 0);
}
