// Turns the names that users give into the machines that they mean.
import type { Machine } from '../../model/observation.ts';
import { invalidInput } from '../../model/problem.ts';
import { listOf, suggest } from '../../model/wording.ts';

/** A counted component has machines `Web[0]`, `Web[1]` and so on, and `Web` names them all. */
function componentNames({ component }: Machine): string[] {
  return component ? [component, component.replace(/\[\d+\]$/, '')] : [];
}

/** The one machine with this id or name, or else all those of this component. */
export function machinesCalled(name: string, machines: Machine[], path: string): Machine[] {
  const same = (other: string) => other.toLowerCase() === name.toLowerCase();
  const named = machines.filter((machine) => machine.platformId === name || same(machine.name));
  if (named.length > 1) {
    const ids = listOf(named.map(({ platformId }) => platformId));
    throw invalidInput({
      path,
      message: `Several machines are called "${name}". Use one of the ids ${ids}.`,
    });
  }
  const found = named.length > 0 ? named : machines.filter((machine) => componentNames(machine).some(same));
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
