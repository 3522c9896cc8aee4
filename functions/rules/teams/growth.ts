// The parts from which an action works out what it adds to a team's usage.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Addition, Lookups, Size } from '../../../model/records/payload.ts';
import { type DeploymentSpec, type MachineSpec, sourceOf } from '../../../model/spec.ts';
import type { Estimate, Usage } from '../../../model/teams.ts';
import { type Change, type NeedOf, ofKind } from '../goals/change.ts';
import { sameName } from '../goals/context.ts';
import { leastMachine, type Measure, measures, mostOf, sumOf } from './usage.ts';

/** What is added. Of an `unknown` figure it has only the least that there can be. `size` is a machine's named one. */
export type Part = Partial<Usage> & { unknown?: Measure[]; size?: string };

export function growthFrom(changes: Change[], lookups: Lookups): Part[] {
  const [create] = ofKind(changes, 'create');
  if (create) return creating(create.spec, lookups);
  const isUpToPlatform = changes.some(({ kind }) => kind === 'update-inputs' || kind === 'run');
  return [
    ...making(
      ofKind(changes, 'create-machine').map((change) => change.spec),
      lookups,
    ),
    ...ofKind(changes, 'resize').map(({ machine, to }) => rise(machine, to)),
    ...ofKind(changes, 'add-disk').map(({ sizeGb }) => ({ diskGb: sizeGb })),
    ...ofKind(changes, 'grow-disk').map(({ disk, sizeGb }) => ({ diskGb: sizeGb - disk.sizeGb })),
    ...ofKind(changes, 'revert').map(reverting),
    ...(isUpToPlatform ? addedByPlatform(lookups) : []),
  ];
}

export function creating(spec: DeploymentSpec, lookups: Lookups): Part[] {
  const { machines = [] } = spec;
  if (!sourceOf(spec)) return making(machines, lookups);
  if (lookups.additions) return addedByPlatform(lookups, machines);
  return [{ ...mostOf([leastMachine, sumOf(making(machines, lookups))]), unknown: measures }];
}

/** A machine that a template makes has the template's size until it is given the one in `specs`, so the larger counts. */
export function addedByPlatform(lookups: Lookups, specs = lookups.machineSpecs ?? []): Part[] {
  const { additions = [{}] } = lookups;
  return additions.map((addition) => {
    const spec = specs.find(({ name }) => isCalled(addition, name));
    const { cpus, memoryMb, diskGb = 0 } = spec ? askedBy(spec, lookups) : {};
    const least = addition.machines ? leastMachine : {};
    return {
      ...sumOf([mostOf([addition, least, { cpus, memoryMb }]), { diskGb }]),
      unknown: unknownIn(addition),
      size: spec?.size ?? addition.size,
    };
  });
}

/** `Web` means `Web[0]` and `Web[1]`. */
function isCalled({ name: own = '' }: Addition, name: string): boolean {
  return sameName(own, name) || sameName(own.replace(/\[\d+]$/, ''), name);
}

const unknownIn = (estimate: Estimate) => measures.filter((measure) => estimate[measure] === undefined);

function askedBy({ size, disks = [], ...own }: MachineSpec, { sizes = {} }: Lookups): Estimate {
  const { cpus, memoryMb } = size ? (sizes[size] ?? {}) : own;
  // A kept disk is the team's already.
  const { diskGb } = sumOf(disks.map(({ id, sizeGb }) => ({ diskGb: id ? 0 : sizeGb })));
  return { cpus, memoryMb, diskGb };
}

export function making(specs: MachineSpec[], lookups: Lookups): Part[] {
  return specs.map((spec) => {
    const [image = {}, asked] = [lookups.imageSizes?.[spec.name], askedBy(spec, lookups)];
    const machine = {
      machines: 1,
      cpus: asked.cpus ?? image.cpus,
      memoryMb: asked.memoryMb ?? image.memoryMb,
      diskGb: image.diskGb,
    };
    return {
      ...sumOf([mostOf([leastMachine, machine]), { diskGb: asked.diskGb }]),
      unknown: unknownIn(machine),
      size: spec.size,
    };
  });
}

/** A snapshot brings back the size that its machine had. */
function reverting({ machine, to }: NeedOf<'revert'>): Part {
  if (!to) return { unknown: ['cpus', 'memoryMb', 'diskGb'] };
  const gbOf = (disks: { sizeGb: number }[]) => disks.reduce((sum, { sizeGb }) => sum + sizeGb, 0);
  return { ...rise(machine, to), diskGb: Math.max(0, gbOf(to.disks) - gbOf(machine.disks)) };
}

/** A request that names no machine may be about all of them. */
export function forEachMachine(
  { observed }: DeploymentRecord,
  names: string[] | undefined,
  part: Part,
): Part[] {
  return Array.from(
    { length: names?.length ?? Math.max(1, observed.latest?.machines.length ?? 0) },
    () => part,
  );
}

export function rise(from: Size, to: Size): Partial<Usage> {
  const of = (measure: 'cpus' | 'memoryMb') => Math.max(0, (to[measure] ?? 0) - (from[measure] ?? 0));
  return { cpus: of('cpus'), memoryMb: of('memoryMb') };
}

/** Machines and their data disks. */
export function itemsIn(specs: MachineSpec[]): number {
  return specs.reduce((count, { disks = [] }) => count + 1 + disks.length, 0);
}
