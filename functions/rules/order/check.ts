import type { Machine } from '../../../model/observation.ts';
import type { OrderEntry } from '../../../model/order.ts';
import { invalidInput, type Refusal } from '../../../model/problem.ts';
import { sameName } from '../goals/context.ts';
import { machinesCalled, machinesInFile } from '../goals/select.ts';
import { Dependencies } from './dependencies.ts';

/**
 * Refuses specs that name a machine which is not among `machines`, or that close a cycle. `order` includes them.
 * With `mayGainMachines`, a template has yet to say which machines there are.
 */
export function checkOrder(
  specs: OrderEntry[],
  order: OrderEntry[],
  machines: Machine[],
  { mayGainMachines = false } = {},
): void {
  const checked = new Set<string>();
  specs.forEach(({ name, dependsOn = [] }, at) => {
    dependsOn.forEach((other, index) => {
      if (sameName(name, other)) throw circular(at, [name, other]);
      if (mayGainMachines || checked.has(other)) return;
      const found = machinesInFile(other, machines);
      machinesCalled(other, found.length > 0 ? found : machines, `machines[${at}].dependsOn[${index}]`);
      checked.add(other);
    });
  });

  const { cycle } = new Dependencies(order, machines);
  const at = specs.findIndex(
    ({ name, dependsOn }) => dependsOn?.length && machinesInFile(name, cycle ?? []).length > 0,
  );
  if (cycle && at !== -1)
    throw circular(
      at,
      cycle.map(({ name }) => name),
    );
}

function circular(at: number, names: string[]): Refusal {
  return invalidInput({
    path: `machines[${at}].dependsOn`,
    message: `This makes a cycle: ${names.join(' → ')}. Take one of these dependencies away. A machine that had only that one takes an empty list.`,
  });
}
