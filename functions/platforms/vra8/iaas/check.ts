// Turns the names in a machine's spec into what the IaaS service takes.
import * as z from 'zod';
import type { Size } from '../../../../model/payload.ts';
import { type FieldError, invalidFields } from '../../../../model/problem.ts';
import type { MachineSpec } from '../../../../model/spec.ts';
import { pickByName } from '../../pick.ts';
import type { Vra8Api } from '../api.ts';
import { Named } from '../wire.ts';
import { Mappings } from './wire.ts';

/** `isExact` says that the flavor already has the size that was asked for. */
export const Recipe = z.object({ flavor: z.string(), isExact: z.boolean(), networkIds: z.array(z.string()) });

export interface Flavor extends Size {
  id: string;
  name: string;
}

async function mappingsOf(api: Vra8Api, what: 'images' | 'flavors'): Promise<Flavor[]> {
  const { content } = await api.require(`/iaas/api/${what}`, Mappings);
  const byName = new Map(content.flatMap(({ mapping }) => Object.entries(mapping)));
  return [...byName].map(([name, { cpuCount, memoryInMB }]) => ({
    id: name,
    name,
    cpus: cpuCount,
    memoryMb: memoryInMB,
  }));
}

export const listImages = (api: Vra8Api) => mappingsOf(api, 'images');

/** The smallest first. */
export async function listFlavors(api: Vra8Api): Promise<Flavor[]> {
  return (await mappingsOf(api, 'flavors')).sort(
    (a, b) => (a.cpus ?? 0) - (b.cpus ?? 0) || (a.memoryMb ?? 0) - (b.memoryMb ?? 0),
  );
}

export const listNetworks = (api: Vra8Api) => api.list('/iaas/api/fabric-networks', Named, { $count: true });

/** The sizes that these name, by name. */
export async function lookUpSizes(
  api: Vra8Api,
  machineSpecs: { size?: string; field: string }[],
): Promise<Record<string, Size>> {
  if (!machineSpecs.some(({ size }) => size)) return {};
  const flavors = await listFlavors(api);
  const picked = machineSpecs.flatMap(({ size, field }) =>
    size ? pickByName(flavors, { name: size, what: 'flavor', field }) : [],
  );
  return Object.fromEntries(picked.map(({ id, ...size }) => [id, size]));
}

export async function checkMachines(
  api: Vra8Api,
  machines: MachineSpec[],
): Promise<Record<string, z.infer<typeof Recipe>>> {
  const unsupported = machines.flatMap(({ hostname, storageProfile }, index): FieldError[] => [
    ...(hostname
      ? [{ path: `machines[${index}].hostname`, message: 'vRA 8 has no such setting. Set it in userData.' }]
      : []),
    ...(storageProfile
      ? [
          {
            path: `machines[${index}].storageProfile`,
            message: 'vRA 8 picks the storage itself. Leave it out.',
          },
        ]
      : []),
  ]);
  if (unsupported.length > 0) throw invalidFields(unsupported);

  const [images, flavors, networks] = await Promise.all([
    listImages(api),
    listFlavors(api),
    listNetworks(api),
  ]);
  const recipes = machines.map(({ name, image = '', size, cpus, memoryMb, networks: wanted = [] }, index) => {
    const field = `machines[${index}]`;
    pickByName(images, { name: image, what: 'image mapping', field: `${field}.image` });
    // A machine can only be made from a flavor. Without one of its size, it is made small and then resized.
    const exact = flavors.find(
      (flavor) => (cpus ?? flavor.cpus) === flavor.cpus && (memoryMb ?? flavor.memoryMb) === flavor.memoryMb,
    );
    const flavor = pickByName(flavors, {
      name: size ?? (exact ?? flavors[0])?.name ?? '',
      what: 'flavor',
      field: `${field}.size`,
    });
    const networkIds = wanted.map(
      (network, position) =>
        pickByName(networks, { name: network.name, what: 'network', field: `${field}.networks[${position}]` })
          .id,
    );
    return [name, { flavor: flavor.name, isExact: exact !== undefined, networkIds }] as const;
  });
  return Object.fromEntries(recipes);
}
