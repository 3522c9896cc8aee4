// Turns the names that users give into the machines and disks that they mean.
import type { Machine, Observation } from '../../../model/observation.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { invalidInput } from '../../../model/problem.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import { sameName } from './context.ts';

/** A counted component has machines `Web[0]`, `Web[1]` and so on, and `Web` names them all. */
function componentNames({ component }: Machine): string[] {
  return component ? [component, component.replace(/\[\d+\]$/, '')] : [];
}

function withIdOrName(name: string, machines: Machine[]): Machine[] {
  const known = machines.filter((machine) => machine.platformId === name || sameName(machine.name, name));
  return known.length > 0
    ? known
    : machines.filter(({ platformName }) => platformName !== undefined && sameName(platformName, name));
}

/** Those with this id or name, or else those of this component. There may be none. */
export function machinesMatching(name: string, machines: Machine[]): Machine[] {
  const named = withIdOrName(name, machines);
  return named.length > 0
    ? named
    : machines.filter((machine) => componentNames(machine).some((other) => sameName(other, name)));
}

/** Those that an entry of a file means. A stranger never stands in for one of ours by having its name. */
export function machinesInFile(name: string, machines: Machine[]): Machine[] {
  const own = machinesMatching(
    name,
    machines.filter(({ stranger }) => !stranger),
  );
  return own.length > 0 ? own : machinesMatching(name, machines);
}

/** The one machine with this id or name, or else all those of this component. */
export function machinesCalled(name: string, machines: Machine[], path: string): Machine[] {
  const named = withIdOrName(name, machines);
  if (named.length > 1) {
    const ids = listOf(named.map(({ platformId }) => platformId));
    throw invalidInput({
      path,
      message: `Several machines are called "${name}". Use one of the ids ${ids}.`,
    });
  }
  const found = machinesMatching(name, machines);
  if (found.length > 0) return found;

  const known = machines.flatMap((machine) => [machine.name, ...componentNames(machine)]);
  throw invalidInput({
    path,
    message: `There is no machine "${name}". ${suggest(name, [...new Set(known)])}`,
  });
}

export function machinesOrAll(names: string[] | undefined, machines: Machine[]): Machine[] {
  if (!names) return machines;
  return [...new Set(names.flatMap((name, index) => machinesCalled(name, machines, `machines[${index}]`)))];
}

export function machinesOrOnly(names: string[] | undefined, machines: Machine[]): Machine[] {
  if (names || machines.length === 1) return machinesOrAll(names, machines);
  const choices = listOf(machines.map(({ name }) => name));
  throw invalidInput({ path: 'machines', message: `Say which machine. The deployment has ${choices}.` });
}

type PickedDisk = Pick<InventoryItem, 'name' | 'platformId' | 'machineId' | 'handedOver'>;

/**
 * The disk with this id or name, on each of the named machines or else anywhere in the deployment. One that has
 * gone is found in the inventory, so that removing it again succeeds.
 */
export function pickDisks(
  name: string,
  on: string[] | undefined,
  {
    first: seen,
    inventory,
    removed,
  }: { first: Observation; inventory: InventoryItem[]; removed: InventoryItem[] },
): PickedDisk[] {
  const attached = seen.machines.flatMap(({ platformId: machineId, disks }) =>
    disks.map((disk) => ({ ...disk, machineId })),
  );
  const attachedIds = new Set(attached.map(({ platformId }) => platformId));
  const others = inventory.filter(({ kind, platformId }) => kind === 'disk' && !attachedIds.has(platformId));
  const machineName = (id?: string) =>
    seen.machines.find(({ platformId }) => platformId === id)?.name ?? 'no machine';

  return (on ? machinesOrAll(on, seen.machines) : [undefined]).map((machine) => {
    const inScope = (disks: PickedDisk[]) =>
      disks.filter(({ machineId }) => !machine || machineId === machine.platformId);
    const called = (disks: PickedDisk[]) =>
      inScope(disks).filter(
        (disk) => disk.platformId === name || disk.name.toLowerCase() === name.toLowerCase(),
      );
    const lastRemoved = called(removed.filter(({ kind }) => kind === 'disk')).slice(-1);
    const matches = [called(attached), called(others)].find(({ length }) => length > 0) ?? lastRemoved;
    const [only, another] = matches;
    if (only && !another) return only;

    const message = only
      ? `Several disks are called "${name}". Name the machine, or use one of the ids ${listOf(matches.map((disk) => `${disk.platformId} on ${machineName(disk.machineId)}`))}.`
      : `${machine?.name ?? 'The deployment'} has no disk "${name}". ${suggest(name, [...new Set(inScope(attached).map((disk) => disk.name))])}`;
    throw invalidInput({ path: 'disk', message });
  });
}
