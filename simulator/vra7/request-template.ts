// The `data` of a catalog request: as it is handed out, and as it is read when it comes back.
import * as z from 'zod';
import { Complex, parsed, wrapped } from './protocol.ts';
import type { Json, MachineSettings } from './records.ts';
import { type CatalogItem, limits } from './seed.ts';
import type { Vra } from './state.ts';

const BOOT_DISK_GB = 16;

export const sizeFields = {
  cpu: z.coerce.number().int().min(1).max(limits.cpus),
  memory: z.coerce.number().int().min(256).max(limits.memoryMb),
};
export const Cluster = z.coerce.number().int().min(1).max(limits.cluster);

export function declaration({ name }: CatalogItem, component: string, data: Json): Complex {
  const typeFilter = `${name.replaceAll(' ', '')}*${component}`;
  return new Complex(
    'Blueprint.Component.Declaration',
    data,
    'com.vmware.csp.component.cafe.composition',
    typeFilter,
  );
}

const bootDisk = new Complex(
  'Infrastructure.Compute.Machine.MachineDisk',
  {
    id: 1_700_000_000_001,
    volumeId: 0,
    label: 'Hard disk 1',
    capacity: BOOT_DISK_GB,
    is_clone: true,
    userCreated: false,
  },
  'com.vmware.csp.iaas.blueprint.service',
);

export function templateData(item: CatalogItem): Json {
  const machine = {
    _cluster: 1,
    _hasChildren: false,
    cpu: 1,
    memory: 2048,
    storage: BOOT_DISK_GB,
    description: null,
    machine_prefix: null,
    nics: null,
    disks: [bootDisk],
    ...item.machineProperties,
  };
  const declared = (names: string[], data: Json) =>
    Object.fromEntries(names.map((name) => [name, declaration(item, name, data)]));
  return {
    _leaseDays: null,
    _number_of_instances: 1,
    ...item.properties,
    ...declared(item.components, machine),
    ...declared(item.networks, { _hasChildren: false }),
  };
}

const MachineRequest = wrapped(
  z.looseObject({
    ...sizeFields,
    _cluster: Cluster,
    machine_prefix: z.string().nullish(),
    disks: z.array(wrapped(z.object({ capacity: z.int().min(1) }))).min(1),
  }),
);

const ownSettings = ['_hasChildren', 'storage', 'description', 'nics'];

export function readComponent(
  vra: Vra,
  item: CatalogItem,
  given: unknown,
): { count: number; settings: MachineSettings } {
  const {
    cpu,
    memory,
    _cluster: count,
    machine_prefix: prefix,
    disks,
    ...rest
  } = parsed(MachineRequest, given).data;
  const properties = Object.entries(rest).filter(
    ([key, value]) =>
      value &&
      (key in item.machineProperties || (!vra.switches.dropsUnknownProperties && !ownSettings.includes(key))),
  );
  const diskSizes = disks.map(({ data }) => data.capacity);
  for (const [key, value] of properties) {
    const place = /^VirtualMachine\.Disk(\d+)\.Size$/.exec(key)?.[1];
    if (place) diskSizes[Math.min(Number(place), diskSizes.length)] = Number(value);
  }
  return {
    count,
    settings: {
      cpus: cpu,
      memoryMb: memory,
      diskSizes,
      prefix: prefix ?? 'vm',
      properties: Object.fromEntries(properties),
    },
  };
}
