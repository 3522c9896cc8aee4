// A Reconfigure template holds the machine's whole configuration. Whatever is left out of it may be deleted.
import * as z from 'zod';
import type { Inputs } from '../../../model/fields.ts';
import type { Disk } from '../../../model/observation.ts';
import type { Size } from '../../../model/records/payload.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Fill } from './day2.ts';

const ConfiguredDisk = z
  .object({
    data: z.object({ size: z.number(), externalId: z.string().nullable().default(null) }).catchall(z.json()),
  })
  .catchall(z.json());
export type ConfiguredDisk = z.infer<typeof ConfiguredDisk>;

const ConfiguredDisks = z.array(ConfiguredDisk);

export function disksIn({ disks }: Inputs): ConfiguredDisk[] | undefined {
  return ConfiguredDisks.safeParse(disks).data;
}

/** The selectors for when and how to restart keep their defaults, since no source says what their numbers mean. */
export function resizing({ cpus, memoryMb }: Size): Fill {
  return (data) => ({ ...data, ...(cpus && { cpu: cpus }), ...(memoryMb && { memory: memoryMb }) });
}

function changingDisks(change: (disks: ConfiguredDisk[]) => ConfiguredDisk[], about?: Disk): Fill {
  return (data, { api, resource }) => {
    const present = disksIn(data);
    if (!present?.length || (about && !present.some((disk) => isIt(disk, about)))) {
      const what = about ? `the disk ${about.name}` : 'its disks';
      const detail = `The Reconfigure form of ${resource.name} on ${api.name} does not show ${what}, so nothing was sent.`;
      throw new Refusal('not-on-offer', detail);
    }
    const disks = change(present);
    return { ...data, disks, storage: disks.reduce((total, disk) => total + disk.data.size, 0) };
  };
}

const isIt = ({ data }: ConfiguredDisk, { platformId }: Disk) => data.externalId === platformId;

export function addingDisk(label: string, size: number): Fill {
  const added = {
    componentTypeId: 'com.vmware.csp.component.iaas.proxy.provider',
    componentId: null,
    classId: 'Infrastructure.Compute.Machine.MachineDisk',
    typeFilter: null,
    data: { label, size, externalId: null, customProperties: [] },
  };
  return changingDisks((disks) => [...disks, added]);
}

export function growingDisk(disk: Disk, size: number): Fill {
  const grown = (each: ConfiguredDisk) =>
    isIt(each, disk) ? { ...each, data: { ...each.data, size } } : each;
  return changingDisks((disks) => disks.map(grown), disk);
}

export function removingDisk(disk: Disk): Fill {
  return changingDisks((disks) => disks.filter((each) => !isIt(each, disk)), disk);
}
