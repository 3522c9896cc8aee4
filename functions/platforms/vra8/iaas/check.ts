// Turns the names in a machine's spec into what the IaaS service takes.
import * as z from 'zod';
import type { Machine } from '../../../../model/observation.ts';
import type { Size } from '../../../../model/records/payload.ts';
import { invalidFields } from '../../../../model/problem.ts';
import type { MachineSpec } from '../../../../model/spec.ts';
import { pickByName } from '../../pick.ts';
import type { Vra8Api } from '../api.ts';
import { listFlavors, listImages, listNetworks, sizeCalled } from './fabric.ts';
import { regionsOf } from './zones.ts';
import type { Estimate } from '../../../../model/teams.ts';

/** `isExact` says that the flavor already has the size that was asked for. */
export const Recipe = z.object({ flavor: z.string(), isExact: z.boolean(), networkIds: z.array(z.string()) });

const notOnVra8 = {
  hostname: 'vRA 8 has no such setting. Set it in userData.',
  storageProfile: 'vRA 8 picks the storage itself. Leave it out.',
  placementPolicy: 'vRA 8 places a machine by tags. Use constraints.',
  customization: 'vRA 8 has no such settings. Use userData, or an image that has them.',
} as const;
const NO_ADDRESSING = 'On vRA 8 the network profile decides this. Leave it out, or give an address.';

/** The sizes that these name, by name. `toResize` are the machines that are to take them, unless they are new. */
export async function lookUpSizes(
  api: Vra8Api,
  projectId: string,
  wanted: { size?: string; field: string }[],
  toResize?: Machine[],
): Promise<Record<string, Size>> {
  if (!wanted.some(({ size }) => size)) return {};
  const regions = await regionsOf(api, projectId);
  const theirs = toResize?.map(({ adapterState }) => String(adapterState?.region)) ?? [];
  const areKnown = theirs.length > 0 && theirs.every((region) => regions.includes(region));
  const flavors = await listFlavors(api, areKnown ? theirs : regions);
  return Object.fromEntries(
    wanted.flatMap(({ size, field }) => (size ? [[size, sizeCalled(flavors, size, field, !!toResize)]] : [])),
  );
}

function checkSettings(machines: MachineSpec[]): void {
  const errors = machines.flatMap((machine, index) => [
    ...Object.entries(notOnVra8)
      .filter(([field]) => machine[field as keyof typeof notOnVra8] !== undefined)
      .map(([field, message]) => ({ path: `machines[${index}].${field}`, message })),
    ...(machine.networks ?? []).flatMap(({ addressing }, position) =>
      addressing
        ? { path: `machines[${index}].networks[${position}].addressing`, message: NO_ADDRESSING }
        : [],
    ),
  ]);
  if (errors.length > 0) throw invalidFields(errors);
}

export async function checkMachines(api: Vra8Api, projectId: string, machines: MachineSpec[]) {
  checkSettings(machines);
  const regions = await regionsOf(api, projectId);
  const [images, flavors, networks] = await Promise.all([
    listImages(api, regions),
    listFlavors(api, regions),
    listNetworks(api, regions),
  ]);
  const sizes: Record<string, Size> = {};
  const imageSizes = new Map<string, Estimate>();
  const recipes = machines.map(({ name, image = '', size, cpus, memoryMb, networks: wanted = [] }, index) => {
    const field = `machines[${index}]`;
    pickByName(images, { name: image, what: 'image mapping', field: `${field}.image` });
    // A machine can only be made from a flavor. Without one of its size, it is made small and then resized.
    const exact = flavors.find(
      (flavor) => (cpus ?? flavor.cpus) === flavor.cpus && (memoryMb ?? flavor.memoryMb) === flavor.memoryMb,
    );
    const flavor = size ?? (exact ?? flavors[0])?.name ?? '';
    const found = sizeCalled(flavors, flavor, `${field}.size`, false);
    if (size && found.cpus) sizes[size] = found;
    // An image mapping does not say how large its disks are.
    imageSizes.set(name, { cpus: found.cpus, memoryMb: found.memoryMb });
    const networkIds = wanted.map(
      (network, position) =>
        pickByName(networks, { name: network.name, what: 'network', field: `${field}.networks[${position}]` })
          .id,
    );
    return [
      name,
      { flavor, isExact: exact !== undefined, networkIds } satisfies z.infer<typeof Recipe>,
    ] as const;
  });
  return { recipes: Object.fromEntries(recipes), sizes, imageSizes: Object.fromEntries(imageSizes) };
}
