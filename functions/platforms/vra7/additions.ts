// What a request adds, as far as its template and its inputs tell.
import * as z from 'zod';
import { type Inputs, MOST_MACHINES } from '../../../model/fields.ts';
import type { Addition } from '../../../model/records/payload.ts';
import { componentsIn } from './inputs.ts';
import type { Scaling } from './scaling.ts';

const Amount = z.coerce.number().positive().optional().catch(undefined);
const Disks = z.array(z.object({ data: z.object({ capacity: z.coerce.number() }) })).min(1);

/** `data` is a catalog request's, with its inputs filled in. A component that is no machine has no CPUs. */
export function machinesRequested(data: Inputs): Addition[] {
  return [...componentsIn(data)]
    .filter(([, settings]) => 'cpu' in settings || 'memory' in settings)
    .flatMap(([name, settings]) => {
      const machine = {
        name,
        machines: 1,
        cpus: Amount.parse(settings['VirtualMachine.CPU.Count']) ?? Amount.parse(settings.cpu),
        memoryMb: Amount.parse(settings['VirtualMachine.Memory.Size']) ?? Amount.parse(settings.memory),
        diskGb: diskGbOf(settings),
      };
      return times(Amount.parse(settings._cluster) ?? 1, machine);
    });
}

/** A custom property can size a disk, or add one. */
function diskGbOf(settings: Inputs): number | undefined {
  const listed = Disks.safeParse(settings.disks).data;
  if (!listed) return undefined;
  const sizes = new Map(listed.map(({ data }, place) => [place, data.capacity]));
  for (const [name, value] of Object.entries(settings)) {
    const [place, sizeGb] = [/^VirtualMachine\.Disk(\d+)\.Size$/i.exec(name)?.[1], Amount.parse(value)];
    if (place && sizeGb) sizes.set(Number(place), sizeGb);
  }
  return [...sizes.values()].reduce((sum, sizeGb) => sum + sizeGb, 0);
}

/** A scale-out's template has no sizes, and the machines that are there may have been resized. */
export function machinesScaledOut(scalings: Scaling[]): Addition[] {
  return scalings.flatMap(({ component, from, to }) => times(to - from, { name: component, machines: 1 }));
}

function times(count: number, machine: Addition): Addition[] {
  // No deployment holds so many, so they are not listed one by one.
  if (count > MOST_MACHINES) return [{ machines: count }];
  return Array.from({ length: count }, () => machine);
}
