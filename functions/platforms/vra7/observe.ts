// What is there, from nothing but the deployment's id.
import pLimit from 'p-limit';
import { absent, type Machine, type Observation } from '../../../model/observation.ts';
import { type Subject, TryLater } from '../../lifecycle/ports/adapter.ts';
import { listOffers } from './actions.ts';
import { equals, READS_AT_A_TIME, unlessRefused, type Vra7Api } from './api.ts';
import { readDisks } from './disks.ts';
import { checkGroupIsVisible } from './groups.ts';
import type { Inspection } from './inspection.ts';
import { progressOf, readRequest } from './requests.ts';
import { checkIdle, readResource } from './resources.ts';
import { readSnapshots } from './snapshots.ts';
import { powerIn } from './status.ts';
import { CONSUMER, type Resource, View } from './wire.ts';

const isMachine = ({ resourceType }: View) => /^Infrastructure\.(Virtual|Cloud|Physical)$/.test(resourceType);

function listViews(api: Vra7Api, $filter: string): Promise<View[]> {
  const query = { $filter, $orderby: 'name asc', managedOnly: false, withExtendedData: true };
  return api.list(`${CONSUMER}/resourceViews`, View, query);
}

/** By parent, since the provisioning request may not have the machines of a Scale Out. Blueprints can nest. */
async function descendantsOf(api: Vra7Api, id: string): Promise<View[]> {
  const children = await listViews(api, equals('parentResource', id));
  const parents = children.filter(({ hasChildren }) => hasChildren);
  return [
    ...children,
    ...(await pLimit(READS_AT_A_TIME).map(parents, (child) => descendantsOf(api, child.id))).flat(),
  ];
}

export async function observe(api: Vra7Api, subject: Subject, withSnapshots: boolean): Promise<Observation> {
  const { platformId, inventory } = subject;
  if (!platformId) return absent;
  const deployment = await readResource(api, platformId);
  if (!deployment) return confirmAbsence(api, platformId, subject);

  const [parts, fault] = await Promise.all([descendantsOf(api, platformId), faultOf(api, deployment)]);
  let idleness: Promise<void> | undefined;
  const machines = await pLimit(READS_AT_A_TIME).map(parts.filter(isMachine), async (view) => {
    const inspection: Inspection = {
      api,
      view,
      offers: await listOffers(api, view.id),
      known: inventory.filter(({ machineId }) => machineId === view.id),
      checkIdle: () => (idleness ??= checkIdle(api, platformId)),
    };
    return readMachine(inspection, withSnapshots);
  });
  return {
    exists: true,
    fault,
    machines,
    looseDisks: [],
    others: [
      { kind: 'deployment', name: deployment.name, platformId },
      ...parts
        .filter((part) => !isMachine(part))
        .map(({ id, name }) => ({ kind: 'other' as const, name, platformId: id })),
    ],
    platformExpiresAt: deployment.leaseEnd,
  };
}

/** A 404 can come from a proxy, or from a service that is starting, so a list has to agree. */
async function confirmAbsence(api: Vra7Api, id: string, subject: Subject): Promise<Observation> {
  if ((await listViews(api, equals('id', id))).length > 0)
    throw new TryLater('unavailable', `The deployment ${id} is listed, and cannot be read.`);
  await checkGroupIsVisible(api, subject);
  return absent;
}

/** A deployment does not show that its making failed, but keeps the id of that request. It may be someone else's. */
async function faultOf(api: Vra7Api, { requestId }: Resource): Promise<string | undefined> {
  const request = requestId ? await readRequest(api, requestId).catch(unlessRefused) : undefined;
  const progress = request && progressOf(api, request);
  return progress?.state === 'failed' ? progress.error.detail : undefined;
}

async function readMachine(inspection: Inspection, withSnapshots: boolean): Promise<Machine> {
  const { id, name, status, data } = inspection.view;
  // An address is empty until data collection has run, which can be well after the request has succeeded.
  const addresses = [data.ip_address, ...data.NETWORK_LIST.map((network) => network.data.NETWORK_ADDRESS)];
  const hasSnapshots = data.SNAPSHOT_LIST.length > 0;
  const snapshots = hasSnapshots && withSnapshots ? await readSnapshots(inspection) : undefined;
  return {
    name,
    platformId: id,
    component: data.Component,
    power: powerIn(status),
    cpus: data.MachineCPU,
    memoryMb: data.MachineMemory,
    addresses: [...new Set(addresses.flatMap((address) => (address ? [address] : [])))],
    ...(await readDisks(inspection)),
    snapshots: hasSnapshots ? snapshots : [],
    note: { iaasId: data.machineId, hasSnapshots },
  };
}
