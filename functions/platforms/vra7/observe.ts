// What is there, from nothing but the deployment's id.
import pLimit from 'p-limit';
import { absent, type Machine, type Observation } from '../../../model/observation.ts';
import type { Purpose, Subject } from '../../lifecycle/ports/adapter.ts';
import { absentUnlessHidden } from '../hidden.ts';
import { listOffers, type Offer } from './actions.ts';
import { equals, READS_AT_A_TIME, unlessRefused, type Vra7Api } from './api.ts';
import { readDisks } from './disks.ts';
import { checkGroupIsVisible, seesWholeGroup } from './groups.ts';
import type { Inspection } from './inspection.ts';
import { progressOf, readRequest } from './requests.ts';
import { checkIdle, readResource } from './resources.ts';
import { snapshotsFor } from './snapshots.ts';
import { powerIn } from './status.ts';
import { CONSUMER, type Resource, View } from './wire.ts';

export const machineTypes = ['Virtual', 'Cloud', 'Physical'].map((kind) => `Infrastructure.${kind}`);
const isMachine = ({ resourceType }: View) => machineTypes.includes(resourceType);

export function listViews(api: Vra7Api, $filter: string): Promise<View[]> {
  const query = { $filter, $orderby: 'name asc', managedOnly: false, withExtendedData: true };
  return api.list(`${CONSUMER}/resourceViews`, View, query);
}

/** By parent, since the provisioning request may not have the machines of a Scale Out. */
const childrenOf = (id: string) => equals('parentResource', id);

/** Blueprints can nest. */
async function withDescendants(api: Vra7Api, views: View[]): Promise<View[]> {
  const deeper = await pLimit(READS_AT_A_TIME).map(
    views.filter(({ hasChildren }) => hasChildren),
    async ({ id }) => withDescendants(api, await listViews(api, childrenOf(id))),
  );
  return [...views, ...deeper.flat()];
}

/** Answers nothing only if it is not listed and cannot be read. A 404 alone can come from a proxy. */
async function readDeployment(api: Vra7Api, id: string) {
  const views = await listViews(api, `${equals('id', id)} or ${childrenOf(id)}`);
  const listed = views.find((view) => view.id === id);
  if (listed) return { deployment: listed, children: views.filter((view) => view !== listed) };
  const deployment = await readResource(api, id);
  return deployment && { deployment, children: await listViews(api, childrenOf(id)) };
}

export async function observe(api: Vra7Api, subject: Subject, purpose: Purpose = {}): Promise<Observation> {
  const { platformId, inventory } = subject;
  if (!platformId) return absent;
  const found = await readDeployment(api, platformId);
  if (!found) {
    const group = await checkGroupIsVisible(api, subject);
    return absentUnlessHidden(api.name, subject, () => seesWholeGroup(api, group));
  }

  const { deployment, children } = found;
  const [parts, fault] = await Promise.all([withDescendants(api, children), faultOf(api, deployment)]);
  const lastSeen = new Map(subject.lastSeen?.machines.map((machine) => [machine.platformId, machine]));
  let idleness: Promise<unknown> | undefined;
  const machines = await pLimit(READS_AT_A_TIME).map(parts.filter(isMachine), (view) => {
    let offers: Promise<Offer[]> | undefined;
    const inspection: Inspection = {
      api,
      view,
      offers: () => (offers ??= listOffers(api, view.id)),
      known: inventory.filter(({ machineId }) => machineId === view.id),
      lastSeen: lastSeen.get(view.id),
      checkIdle: () => (idleness ??= checkIdle(api, platformId)),
    };
    return readMachine(inspection, purpose);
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
    platformExpiresAt: deployment.lease?.end?.toISOString(),
  };
}

/** A deployment does not say why its making failed, but keeps the id of that request. It may be someone else's. */
async function faultOf(
  api: Vra7Api,
  { requestId, requestState }: Resource | View,
): Promise<string | undefined> {
  if (!requestId || requestState === 'SUCCESSFUL') return undefined;
  const request = await readRequest(api, requestId).catch(unlessRefused);
  const progress = request && progressOf(api, request);
  return progress?.state === 'failed' ? progress.error.detail : undefined;
}

async function readMachine(inspection: Inspection, purpose: Purpose): Promise<Machine> {
  const { id, name, status, data } = inspection.view;
  // An address is empty until data collection has run, which can be well after the request has succeeded.
  const addresses = [data.ip_address, ...data.NETWORK_LIST.map((network) => network.data.NETWORK_ADDRESS)];
  const hasSnapshots = data.SNAPSHOT_LIST.length > 0;
  const snapshots = hasSnapshots ? await snapshotsFor(purpose, inspection) : [];
  const { diskOrder, ...disks } = await readDisks(inspection, purpose.inTeardown ?? false);
  return {
    name,
    platformId: id,
    component: data.Component,
    power: powerIn(status),
    cpus: data.MachineCPU,
    memoryMb: data.MachineMemory,
    addresses: [...new Set(addresses.flatMap((address) => (address ? [address] : [])))],
    ...disks,
    snapshots,
    adapterState: { iaasId: data.machineId, hasSnapshots, diskOrder },
  };
}
