// Works out at admission all that an import takes, so that nothing which appears later comes with it.
import type { RequestTo } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import { teamNames } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Text } from '../../../model/fields.ts';
import { nameLike } from '../../../model/import.ts';
import { asResource, type Machine, type Observation } from '../../../model/observation.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { Usage } from '../../../model/teams.ts';
import { sameName } from '../../rules/goals/context.ts';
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
import { describeSettings } from '../../rules/plan/import-outlook.ts';
import { revised } from '../../rules/revise.ts';
import { usageOf } from '../../rules/teams/usage.ts';
import { newRecord } from '../admission/new-record.ts';
import { requireSchedule } from '../automation/schedules.ts';
import type { Located } from '../ports/discovery.ts';
import { adapterFor, endpointOf, type Services } from '../services.ts';
import { checkMayFollow } from '../teams/membership.ts';
import { locate } from './discover.ts';
import { alreadyManaged, Owners } from './owners.ts';

/** Where a disk that was on no machine is shown as having come from. No deployment can have this name. */
const NO_DEPLOYMENT = '(imported)';

const UNLISTED = 'The import did not list this, so it stays someone else’s.';

export interface Survey {
  /** The record to start, which holds nothing until the claims are won. */
  initialRecord: DeploymentRecord;
  importedItems: InventoryItem[];
  /** For its plan. */
  outlook: { changes: PlannedChange[]; size: Usage };
}

type Taken = Omit<Survey, 'outlook'> & { seen: Observation };

export async function survey(
  services: Services,
  request: RequestTo<'import'>,
  { name, caller, operationId }: { name: string; caller: string; operationId: string },
): Promise<Survey> {
  const { endpoint, platformId, tags, lease, schedule, management = 'observe' } = request;
  const found = await locate(services, endpoint, platformId);
  const { placement, adapterState, listsMachines } = found;
  if (found.kind === 'disk') checkSuitsADisk(request);
  const team = teamMeant(services, request.team);
  const owner = request.owner ?? Text.safeParse(found.owner).data;
  const spec = { name, endpoint, placement, team, tags, lease: lease ?? undefined, schedule };
  const blank = await newRecord(services, spec, owner ?? caller, operationId);
  await checkMayFollow(services, blank.team, schedule);
  const record = revised(wantOrder(blank, found.order ?? []), {
    installation: { address: addressOf(endpointOf(services, blank)) },
    adapterState,
    listsMachines,
    // The policy's default is for what is made under it. It would end machines whose owners never heard of it.
    desired: { management, lease: lease ? blank.desired.lease : undefined },
  });
  const unproven = confirmed(found.unproven, request);
  const owners = new Owners(services, endpoint);
  const { initialRecord, importedItems, seen } =
    found.kind === 'disk'
      ? await surveyDisk(services, record, found, request.name ?? nameLike(found.name))
      : await surveyDeployment(services, record, found, { ...request, unproven, owners });

  for (const item of importedItems.filter(isInCustody)) {
    const rival = await owners.of(item);
    if (rival) throw alreadyManaged(item, rival);
  }
  const followed = schedule ? await requireSchedule(services, schedule, 'schedule') : undefined;
  return {
    initialRecord,
    importedItems: importedItems.map((item) => ({ ...item, rootOperationId: operationId })),
    outlook: {
      changes: describeSettings(initialRecord, { seen, schedule: followed, isOwnerless: !owner }),
      size: usageOf(revised(initialRecord, { observed: { latest: seen } })),
    },
  };
}

/** Many people type into one spreadsheet, and it puts capitals in by itself. */
function teamMeant({ config }: Services, typed: string | undefined): string | undefined {
  const [only, another] = teamNames(config).filter((team) => sameName(team, typed ?? ''));
  return another ? typed : (only ?? typed);
}

function checkSuitsADisk({ lease, schedule }: RequestTo<'import'>): void {
  const path = lease ? 'lease' : schedule && 'schedule';
  if (path)
    throw invalidInput({ path, message: `Leave it out: a disk that is on no machine has no ${path}.` });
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
): Promise<Taken> {
  const { platformId } = found;
  const importedItems: InventoryItem[] = [{ kind: 'disk', name, platformId, named: true, independent: true }];
  const seen = await lookAt(services, record, importedItems);
  const [disk] = seen.looseDisks;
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
  return { initialRecord: revised(keptDiskRecord(record, kept), own), importedItems, seen };
}

async function surveyDeployment(
  services: Services,
  record: DeploymentRecord,
  found: Located,
  { listed, unproven, owners }: { listed?: string[]; unproven: InventoryItem[]; owners: Owners },
): Promise<Taken> {
  const known = found.unproven
    ? [...(found.core ?? []), ...(await attachedTo(found, listed, owners)), ...unproven]
    : [asResource('deployment', found)];
  const seen = await lookAt(services, record, known);
  const { exists, machines } = seen;
  if (!exists) throw vanished(found);
  checkNoMachineIsUnlisted(record, found, machines, listed);
  checkFitsOneRecord(found.name, machines);
  if (found.unproven) return { initialRecord: record, importedItems: known, seen };

  const importedItems: InventoryItem[] = [...known];
  for (const machine of machines)
    importedItems.push(
      asResource('machine', machine),
      ...(await keptOn(services, record, machine, { listed, owners })),
    );
  return { initialRecord: record, importedItems, seen };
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
