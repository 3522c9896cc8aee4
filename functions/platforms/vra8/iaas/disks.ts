import pLimit from 'p-limit';
import type { Disk, Machine, Observation } from '../../../../model/observation.ts';
import { Refusal } from '../../../../model/problem.ts';
import type { Subject } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import { READS_AT_A_TIME, unlessRefused, type Vra8Api } from '../api.ts';
import { checkProjectIsVisible } from '../project.ts';
import { BlockDevice } from './wire.ts';

export function readBlockDevice(api: Vra8Api, id: string): Promise<BlockDevice | undefined> {
  return api.get(path`/iaas/api/block-devices/${id}`, BlockDevice);
}

/** Deleting a deployment deletes the block devices that were made in it, even those that were detached. */
export async function checkHoldsNoDisk(api: Vra8Api, deploymentId: string): Promise<void> {
  const query = { $filter: `deploymentId eq '${deploymentId}'`, $count: true };
  for (const device of await api.list('/iaas/api/block-devices', BlockDevice, query)) {
    // A search lags, and may still list the disks of a machine that was just deleted.
    if (device.deploymentId !== deploymentId || !(await readBlockDevice(api, device.id))) continue;
    throw new Refusal(
      'wrong-state',
      `${api.name} would delete the disk ${device.name} along with the deployment, since it was made in it. ` +
        'Delete the disk first or, to keep it, release the deployment.',
    );
  }
}

/** A block device has no field that says so. vSphere's are named for it. */
export function isBootDisk({ name, customProperties }: BlockDevice): boolean {
  return customProperties.bootOrder === 1 || /(^|-)boot-disk$/.test(name);
}

export function toDisk(device: BlockDevice, independent: boolean): Disk {
  const { id, name, capacityInGB, persistent } = device;
  return {
    name,
    platformId: id,
    sizeGb: capacityInGB,
    boot: !independent && isBootDisk(device),
    independent,
    adapterState: { persistent },
  };
}

/**
 * Reads each of our block devices that no machine lists. One that went with its machine answers 404. A machine's
 * list can lag, so one that is attached is looked for on its machine, which would otherwise be deleted with it.
 */
export async function locateDisks(
  api: Vra8Api,
  subject: Subject,
  listed: Machine[],
): Promise<Pick<Observation, 'machines' | 'looseDisks'>> {
  const machines = new Map(
    listed.map((machine) => [machine.platformId, { ...machine, disks: [...machine.disks] }]),
  );
  const attached = new Set(listed.flatMap(({ disks }) => disks.map(({ platformId }) => platformId)));
  const sought = subject.inventory.filter(
    ({ independent, platformId }) => independent && !attached.has(platformId),
  );
  const looseDisks: Disk[] = [];

  const found = await pLimit(READS_AT_A_TIME).map(sought, async ({ platformId, machineId = '' }) => {
    const device = await readBlockDevice(api, platformId).catch((error: unknown) => {
      // One that was last seen on a machine may still be there, and go with it, so that refusal stands.
      const asLastSeen = subject.lastSeen?.looseDisks.find((disk) => disk.platformId === platformId);
      if (!asLastSeen) throw error;
      unlessRefused(error);
      looseDisks.push(asLastSeen);
      return 'unread' as const;
    });
    if (!device || device === 'unread') return device !== undefined;
    const isInUse = device.status === 'ATTACHED';
    const home = isInUse ? machines.get(machineId) : undefined;
    const isAtHome =
      home && (await api.isFound(path`/iaas/api/machines/${machineId}/disks/${platformId}`, {}));
    if (isAtHome) home.disks.push(toDisk(device, true));
    else looseDisks.push({ ...toDisk(device, true), inUseElsewhere: isInUse });
    return true;
  });
  if (found.includes(false)) await checkProjectIsVisible(api, subject);
  return { machines: [...machines.values()], looseDisks };
}
