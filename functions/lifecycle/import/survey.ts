// Works out at admission all that an import takes, so that nothing which appears later comes with it.
import type { RequestTo } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import { nameLike } from '../../../model/import.ts';
import { asResource, type Machine, type Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records.ts';
import { keptDiskId, keptDiskRecord } from '../../rules/inventory/custody.ts';
import {
  checkFitsOneRecord,
  checkNoMachineIsUnlisted,
  confirmed,
  disksToKeep,
  isInCustody,
} from '../../rules/inventory/import.ts';
import { addressOf } from '../../rules/inventory/installation.ts';
import { wantOrder } from '../../rules/order/entries.ts';
import { revised } from '../../rules/revise.ts';
import { newRecord } from '../admission/new-record.ts';
import type { Located } from '../ports/discovery.ts';
import { adapterFor, endpointOf, type Services } from '../services.ts';
import { locate } from './discover.ts';
import { alreadyManaged, Owners } from './owners.ts';

/** Where a disk that was on no machine is shown as having come from. No deployment can have this name. */
const NO_DEPLOYMENT = '(imported)';

const UNLISTED = 'The import did not list it, so it stays someone else’s.';

export interface Survey {
  /** The record to start, which holds nothing until the claims are won. */
  initialRecord: DeploymentRecord;
  importedItems: InventoryItem[];
}

export async function survey(
  services: Services,
  request: RequestTo<'import'>,
  { name, owner, operationId }: { name: string; owner: string; operationId: string },
): Promise<Survey> {
  const { endpoint, platformId, team } = request;
  const found = await locate(services, endpoint, platformId);
  const { placement, adapterState, listsMachines } = found;
  const blank = await newRecord(services, { name, endpoint, placement, team }, owner, operationId);
  const record = revised(wantOrder(blank, found.order ?? []), {
    installation: { address: addressOf(endpointOf(services, blank)) },
    adapterState,
    listsMachines,
    desired: { management: 'observe', lease: undefined },
  });
  const unproven = confirmed(found.unproven, request);
  const owners = new Owners(services, endpoint);
  const result =
    found.kind === 'disk'
      ? await surveyDisk(services, record, found, request.name ?? nameLike(found.name))
      : await surveyDeployment(services, record, found, { ...request, unproven, owners });

  for (const item of result.importedItems.filter(isInCustody)) {
    const rival = await owners.of(item);
    if (rival) throw alreadyManaged(item, rival);
  }
  return {
    ...result,
    importedItems: result.importedItems.map((item) => ({ ...item, rootOperationId: operationId })),
  };
}

function lookAt(
  services: Services,
  record: DeploymentRecord,
  inventory: InventoryItem[],
): Promise<Observation> {
  return adapterFor(services, revised(record, { observed: { inventory } })).observe();
}

export function vanished({ name }: { name: string }): Refusal {
  return new Refusal('missing', `${name} was deleted on the platform while it was being imported.`);
}

async function surveyDisk(
  services: Services,
  record: DeploymentRecord,
  found: Located,
  name: string,
): Promise<Survey> {
  const { platformId } = found;
  const importedItems: InventoryItem[] = [{ kind: 'disk', name, platformId, named: true, independent: true }];
  const [disk] = (await lookAt(services, record, importedItems)).looseDisks;
  if (!disk) throw vanished(found);

  const id = keptDiskId(record.endpoint, platformId);
  const kept = {
    id,
    name,
    platformId,
    sizeGb: disk.sizeGb,
    deployment: NO_DEPLOYMENT,
    keptAt: record.createdAt,
  };
  const own = { id: record.id, installation: record.installation, whole: false, observed: { inventory: [] } };
  return { initialRecord: revised(keptDiskRecord(record, kept), own), importedItems };
}

async function surveyDeployment(
  services: Services,
  record: DeploymentRecord,
  found: Located,
  { listed, unproven, owners }: { listed?: string[]; unproven: InventoryItem[]; owners: Owners },
): Promise<Survey> {
  const known = found.unproven
    ? [...(found.core ?? []), ...(await attachedTo(found, listed, owners)), ...unproven]
    : [asResource('deployment', found)];
  const { exists, machines } = await lookAt(services, record, known);
  if (!exists) throw vanished(found);
  checkNoMachineIsUnlisted(record, found, machines, listed);
  checkFitsOneRecord(found.name, machines);
  if (found.unproven) return { initialRecord: record, importedItems: known };

  const importedItems: InventoryItem[] = [...known];
  for (const machine of machines)
    importedItems.push(
      asResource('machine', machine),
      ...(await keptOn(services, record, machine, { listed, owners })),
    );
  return { initialRecord: record, importedItems };
}

/** What is unlisted, or is another record's, is named and never deleted. */
function attachedTo({ attached = [] }: Located, listed: string[] | undefined, owners: Owners) {
  return Promise.all(
    attached.map(async (item): Promise<InventoryItem> => {
      const rival = await owners.of(item);
      if (rival) return { ...item, notOwnedReason: alreadyManaged(item, rival).message };
      return listed && !listed.includes(item.platformId) ? { notOwnedReason: UNLISTED, ...item } : item;
    }),
  );
}

/** A disk that is another record's stays there, like any disk that someone else attached. */
async function keptOn(
  services: Services,
  { endpoint }: DeploymentRecord,
  machine: Machine,
  { listed, owners }: { listed?: string[]; owners: Owners },
): Promise<InventoryItem[]> {
  const items: InventoryItem[] = [];
  for (const disk of disksToKeep(machine, listed)) {
    const resource = asResource('disk', disk);
    if (await owners.of(resource)) continue;
    // A machine may know a disk only by its place.
    const { name } = (await locate(services, endpoint, disk.platformId)).part ?? disk;
    items.push({
      ...resource,
      name,
      named: true,
      independent: true,
      keep: true,
      machineId: machine.platformId,
    });
  }
  return items;
}
