// A vApp's own start order, in Tenure's words.
import { formatDuration } from '../../../model/duration.ts';
import type { OrderEntry } from '../../../model/order.ts';
import { machinesIn } from './ids.ts';
import { all, attribute, type Element } from './xml.ts';

/** Lower numbers start first and equal ones together, so each machine depends on all that have the number before its own. */
export function startOrderOf(vApp: Element): OrderEntry[] {
  const names = new Set(machinesIn(vApp).map((vm) => attribute(vm, 'name')));
  const items = all(vApp, 'StartupSection/Item')
    .map((item) => ({
      name: attribute(item, 'id') ?? '',
      order: Number(attribute(item, 'order')),
      delay: Number(attribute(item, 'startDelay')),
    }))
    .filter(({ name, order }) => names.has(name) && Number.isInteger(order));
  const numbers = [...new Set(items.map(({ order }) => order))].sort((a, b) => a - b);
  return items.map(({ name, order, delay }) => ({
    name,
    dependsOn: items
      .filter((other) => other.order === numbers[numbers.indexOf(order) - 1])
      .map((other) => other.name),
    startDelay: delay > 0 ? formatDuration(delay) : undefined,
  }));
}
