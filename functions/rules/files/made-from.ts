// Which spec each machine was made from. A request that failed to make a machine says nothing of its namesake.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { StoredSpec } from '../../../model/records/payload.ts';
import { type DiskSpec, inputsIn, type MachineSpec } from '../../../model/spec.ts';
import { type Change, ofKind } from '../goals/change.ts';
import { sameName } from '../goals/context.ts';

export interface DesiredSpec extends Omit<StoredSpec, 'attempts'> {
  /** Of the machines that Tenure made, and has not removed. */
  machines: MachineSpec[];
}

type DiskSettings = Pick<DiskSpec, 'constraints' | 'properties'>;
type DiskName = Record<'machine' | 'name', string>;

export function asBuilt(
  { attempts, ...rest }: StoredSpec,
  { listsMachines, observed }: DeploymentRecord,
): DesiredSpec {
  const machines = observed.inventory
    .filter(({ kind }) => listsMachines && kind === 'machine')
    .flatMap(
      ({ name, rootOperationId = '' }) =>
        attempts[rootOperationId]?.find((spec) => sameName(spec.name, name)) ?? [],
    );
  return { ...rest, machines };
}

/** Nothing for a machine that Tenure did not make. Of several with one name, the latest counts. */
export function madeFrom({ machines }: DesiredSpec, name: string): MachineSpec | undefined {
  return machines.findLast((machine) => sameName(machine.name, name));
}

/** The constraints and properties that Tenure last made a disk of this name with. */
export function diskMadeWith({ disks }: DesiredSpec, machine: string, name: string): DiskSettings {
  const { constraints, properties } = disks?.find((disk) => isSameDisk(disk, { machine, name })) ?? {};
  return { constraints, properties };
}

const isSameDisk = (one: DiskName, other: DiskName) =>
  sameName(one.machine, other.machine) && sameName(one.name, other.name);

/** A disk is added only where its machine has none of that name, so what was noted of a namesake is out of date. */
export function withDisks(stored: StoredSpec, changes: Change[]): StoredSpec {
  const added = ofKind(changes, 'add-disk').map(({ machine, name, constraints, properties }) => ({
    machine: machine.name,
    name,
    constraints,
    properties,
  }));
  const disks = [
    ...(stored.disks ?? []).filter((disk) => !added.some((other) => isSameDisk(disk, other))),
    ...added.filter(({ constraints, properties }) => constraints ?? properties),
  ];
  return disks.length > 0 || stored.disks ? { ...stored, disks } : stored;
}

/** The roots of the operations that made a machine, or whose calls may yet turn out to have. */
export function possibleMakers({ provisionId, observed, work }: DeploymentRecord): Set<string> {
  const calls = [...work.calls, ...work.lostCreates].flatMap((call) => [
    call,
    ...(call.batchedOperations ?? []),
  ]);
  const machines = observed.inventory.filter(({ kind }) => kind === 'machine');
  return new Set([
    provisionId,
    ...[...machines, ...calls].flatMap(({ rootOperationId }) => rootOperationId ?? []),
  ]);
}

/** Adds what these changes make, each under the root of the operation that it is for. Attempts that came to nothing go. */
export function withAttempts(
  stored: StoredSpec,
  record: DeploymentRecord,
  changes: Change[],
  rootOf: (change: Change) => string,
): StoredSpec {
  const makers = possibleMakers(record);
  const attempts = new Map(Object.entries(stored.attempts).filter(([id]) => makers.has(id)));
  for (const change of changes) {
    const [root, specs] = [rootOf(change), specsMadeBy(change)];
    const byName = new Map(
      [...(attempts.get(root) ?? []), ...specs].map((spec) => [spec.name.toLowerCase(), spec]),
    );
    if (specs.length > 0) attempts.set(root, [...byName.values()]);
  }
  const [create] = ofKind(changes, 'create');
  const first = create && !stored.spec && { spec: create.spec, inputs: inputsIn(create.spec) };
  return { ...stored, ...first, attempts: Object.fromEntries(attempts) };
}

function specsMadeBy(change: Change): MachineSpec[] {
  if (change.kind === 'create') return change.spec.machines ?? [];
  return change.kind === 'create-machine' ? [change.spec] : [];
}
