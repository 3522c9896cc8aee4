import pLimit from 'p-limit';
import * as z from 'zod';
import type { Machine, Observation, Snapshot } from '../../../../model/observation.ts';
import type { InventoryItem } from '../../../../model/records/inventory.ts';
import type { Purpose, Subject } from '../../../lifecycle/ports/adapter.ts';
import { timeIn } from '../../dates.ts';
import { path } from '../../http.ts';
import { READS_AT_A_TIME, unlessRefused, type Vra8Api } from '../api.ts';
import { checkProjectIsVisible, confirmGone } from '../project.ts';
import { isMachine, leaseEndOf, listResources, toMachine } from '../templated/observe.ts';
import { Deployment, Named, pageOf, powerOf } from '../wire.ts';
import { isBootDisk, locateDisks, toDisk } from './disks.ts';
import { BlockDevice, IaasMachine, IaasObject, markerOn } from './wire.ts';

/** A deployment whose machines Tenure made one by one. */
export async function observeIaas(
  api: Vra8Api,
  id: string,
  subject: Subject,
  purpose: Purpose,
): Promise<Observation> {
  const deployment = await api.get(path`/iaas/api/deployments/${id}`, IaasObject);
  const found = await findMachines(api, id, subject);
  const gone = deployment ? undefined : await confirmGone(api, id, subject);

  const { sized, platformExpiresAt } = deployment
    ? await fromDeploymentService(api, id, found.length > 0)
    : {};
  const known = new Map(subject.inventory.map((item) => [item.platformId, item]));
  const seenBefore = new Set(
    subject.inventory
      .filter(({ kind, independent }) => kind === 'disk' && !independent)
      .map(({ machineId }) => machineId),
  );
  const hadSnapshots = new Set(
    subject.lastSeen?.machines
      .filter(({ snapshots }) => snapshots?.length)
      .map(({ platformId }) => platformId),
  );
  const machines = await pLimit(READS_AT_A_TIME).map(found, async (machine): Promise<Machine> => {
    const { id: platformId, name, powerState, address, customProperties } = machine;
    const listed = sized?.get(platformId);
    const mayHaveSnapshots = listed?.adapterState?.hasSnapshots ?? purpose.mayDelete;
    const snapshots = purpose.snapshots
      ? await snapshotsOn(api, platformId)
      : mayHaveSnapshots === true || hadSnapshots.has(platformId)
        ? await snapshotsOn(api, platformId).catch(unlessRefused)
        : undefined;
    return {
      name,
      platformId,
      power: powerOf(powerState),
      cpus: customProperties.cpuCount ?? listed?.cpus,
      memoryMb: customProperties.memoryInMB ?? listed?.memoryMb,
      growsLive: { cpus: true, memoryMb: true, certain: false },
      addresses: address ? [address] : [],
      disks: await disksOn(api, machine, known, !seenBefore.has(platformId)),
      snapshots,
      marker: markerOn(machine),
      adapterState: { region: machine.externalRegionId },
    };
  });
  return {
    ...gone,
    exists: deployment !== undefined,
    ...(await locateDisks(api, subject, machines)),
    others: deployment ? [{ kind: 'deployment', name: deployment.name, platformId: id }] : [],
    platformExpiresAt,
  };
}

/** A search lags, so a machine that we know of is gone only when its own address says so. */
async function findMachines(api: Vra8Api, deploymentId: string, subject: Subject): Promise<IaasMachine[]> {
  const query = { $filter: `deploymentId eq '${deploymentId}'`, $count: true };
  const listed = (await api.list('/iaas/api/machines', IaasMachine, query)).filter(
    (machine) => machine.deploymentId === deploymentId,
  );
  const listedIds = new Set(listed.map(({ id }) => id));
  const unlisted = subject.inventory.filter(
    ({ kind, platformId }) => kind === 'machine' && !listedIds.has(platformId),
  );
  const read = await pLimit(READS_AT_A_TIME).map(unlisted, ({ platformId }) =>
    api.get(path`/iaas/api/machines/${platformId}`, IaasMachine),
  );
  if (read.includes(undefined)) await checkProjectIsVisible(api, subject);
  return [...listed, ...read.filter((machine) => machine !== undefined)];
}

/** The IaaS service has no field for a size or a lease. The deployment service has, if it knows the deployment. */
async function fromDeploymentService(api: Vra8Api, id: string, hasMachines: boolean) {
  const deployment = await api.get(path`/deployment/api/deployments/${id}`, Deployment);
  const resources = deployment && hasMachines ? await listResources(api, id) : [];
  return {
    sized: new Map(resources.filter(isMachine).map((resource) => [resource.id, toMachine(resource)])),
    platformExpiresAt: deployment && leaseEndOf(deployment),
  };
}

/** An image's disks are inside the deployment, and are there when the machine is first seen. Later ones are not its. */
async function disksOn(
  api: Vra8Api,
  machine: IaasMachine,
  known: Map<string, InventoryItem>,
  isNew: boolean,
) {
  const { content } = await api.require(path`/iaas/api/machines/${machine.id}/disks`, pageOf(BlockDevice));
  return content
    .filter(({ type }) => type !== 'CDROM' && type !== 'FLOPPY')
    .map((device) => {
      const item = known.get(device.id);
      const cameWithImage = isNew && (isBootDisk(device) || device.deploymentId === machine.deploymentId);
      return toDisk(device, item ? !!item.independent : !cameWithImage);
    });
}

const Snapshots = z.array(Named.extend({ createdAt: z.unknown().optional() }));

async function snapshotsOn(api: Vra8Api, machineId: string): Promise<Snapshot[]> {
  const listed = await api.require(path`/iaas/api/machines/${machineId}/snapshots`, Snapshots);
  return listed.map(({ id, name, createdAt }) => ({ name, platformId: id, createdAt: timeIn(createdAt) }));
}
