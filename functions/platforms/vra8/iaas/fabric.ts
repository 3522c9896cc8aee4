// What machines are made from. Each region has its own, and a name can mean something else in each.
import * as z from 'zod';
import type { Size } from '../../../../model/records/payload.ts';
import { invalidInput } from '../../../../model/problem.ts';
import { pickByName } from '../../pick.ts';
import type { Vra8Api } from '../api.ts';
import { Mappings } from './wire.ts';

export interface Flavor extends Size {
  id: string;
  name: string;
  /** Set in place of the numbers, where the regions disagree on them. */
  meanings?: string[];
}

const Network = z.object({
  id: z.string(),
  name: z.string().default(''),
  externalRegionId: z.string().optional(),
});

/** No `regions` means that they are not known. */
const isIn = (regions: string[]) => (thing: { externalRegionId?: string }) =>
  regions.length === 0 || !thing.externalRegionId || regions.includes(thing.externalRegionId);

async function mappingsOf(api: Vra8Api, what: 'images' | 'flavors', regions: string[]): Promise<Flavor[]> {
  const { content } = await api.require(`/iaas/api/${what}`, Mappings);
  const entries = content.filter(isIn(regions)).flatMap(({ mapping }) => Object.entries(mapping));
  return [...new Map(entries)].map(([name, { cpuCount: cpus, memoryInMB: memoryMb }]) => {
    const meanings = new Set(
      entries.flatMap(([other, { cpuCount, memoryInMB }]) =>
        other === name ? `${cpuCount ?? '?'} CPU and ${memoryInMB ?? '?'} MB` : [],
      ),
    );
    return { id: name, name, ...(meanings.size > 1 ? { meanings: [...meanings] } : { cpus, memoryMb }) };
  });
}

export const listImages = (api: Vra8Api, regions: string[]) => mappingsOf(api, 'images', regions);

/** The smallest first. */
export async function listFlavors(api: Vra8Api, regions: string[]): Promise<Flavor[]> {
  const unknown = Number.MAX_SAFE_INTEGER;
  return (await mappingsOf(api, 'flavors', regions)).sort(
    (a, b) => (a.cpus ?? unknown) - (b.cpus ?? unknown) || (a.memoryMb ?? unknown) - (b.memoryMb ?? unknown),
  );
}

export async function listNetworks(api: Vra8Api, regions: string[]) {
  return (await api.list('/iaas/api/fabric-networks', Network, { $count: true })).filter(isIn(regions));
}

/** A resize is judged by its numbers, so it needs a flavor that has them. A machine is made from the name alone. */
export function sizeCalled(flavors: Flavor[], name: string, field: string, isForResize: boolean): Size {
  const { cpus, memoryMb, meanings } = pickByName(flavors, { name, what: 'flavor', field });
  if (!meanings || !isForResize) return { name, cpus, memoryMb };
  const message = `The flavor "${name}" is ${meanings.join(' or ')}, depending on the region. Give the CPUs and the memory.`;
  throw invalidInput({ path: field, message });
}
