// Azure keeps no list of what a deployment made: outputResources is empty after a failure, and leaves out disks.
import type { InventoryItem } from '../../../model/records.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import { secondsBetween } from '../../rules/time.ts';
import type { ArmApi } from './api.ts';
import { groupOf, isPartOf, nameOf, typeOf, types } from './ids.ts';
import type { DeployKeys } from './requests.ts';
import { listedIn, readUnlessClosed } from './ownership.ts';
import { RESOURCES_VERSION } from './versions.ts';
import {
  Deployment,
  DeploymentOperation,
  fingerprintOf,
  isSuccess,
  ManagedDisk,
  managedDisksOf,
} from './wire.ts';

const reasons = {
  borrowed: 'It was there before, and was borrowed.',
  unforeseen:
    'The template wrote it, but what-if had not foreseen that, so it may have been there before. Review it.',
  unreadable: 'Azure does not let Tenure read it, so it may have been there before. Review it.',
  group: 'It is a resource group, and deleting it would take all that anyone has put in it.',
  operationsLost:
    'Azure lost the deployment’s operations, so Tenure cannot show that it made this. Delete it yourself if it did, or release the deployment.',
  machineLost:
    'It was made while the template ran, and may be the disk of a machine that went before Tenure could read it. Delete it yourself if it is, or release the deployment.',
  appearedLater:
    'The template failed to make it, and it appeared only later. Delete it yourself if it is the deployment’s, or release the deployment.',
};

export interface Walk {
  /** What the deployment wrote or tried to. Azure calls an overwrite a Create too. */
  targets: { id: string; state?: string; error?: unknown }[];
  isComplete: boolean;
}

/** Nested deployments have operations of their own. One with another correlation id is a namesake's record. */
export async function walkOperations(
  api: ArmApi,
  id: string,
  { properties: { correlationId, outputResources } }: Deployment,
): Promise<Walk> {
  const walk: Walk = { targets: [], isComplete: true };
  const deployments = new Set([id]);
  for (const deployment of deployments) {
    const operations = await api.list(`${deployment}/operations`, RESOURCES_VERSION, DeploymentOperation);
    if (!operations) walk.isComplete = false;
    for (const { properties } of operations ?? []) {
      const {
        provisioningOperation,
        provisioningState: state,
        statusMessage: error,
        targetResource,
      } = properties;
      const target = targetResource?.id;
      if (provisioningOperation !== 'Create' || !target) continue;
      if (typeOf(target) === types.deployment) {
        if ((await api.get(target, Deployment))?.properties.correlationId !== correlationId) {
          walk.isComplete = false;
          continue;
        }
        deployments.add(target);
      }
      walk.targets.push({ id: target, state, error });
    }
  }
  if (walk.isComplete || !outputResources) return walk;

  // A module has the same name in every deployment of its template, so the next one replaces its record.
  const walked = new Set(walk.targets.map((target) => target.id));
  const rest = outputResources.filter((made) => !walked.has(made.id));
  return { targets: [...walk.targets, ...rest], isComplete: true };
}

/** A resource is ours only if it was absent beforehand and the deployment then wrote it. */
export async function ledgerFrom(
  api: ArmApi,
  subject: Subject,
  { ours, borrowed, unreadable = [] }: DeployKeys,
  { targets, isComplete }: Walk,
  startedAt: string,
) {
  const written = new Map(targets.map(({ id, state }) => [id, isSuccess(state)]));
  const wholes = ours.filter((id) => typeOf(id) && (written.has(id) || !isComplete));
  const standsAlone = (id: string) => !wholes.some((whole) => isPartOf(id, whole));
  /** Reported as made, and not there. */
  const unseen: string[] = [];
  const groupsOfLostMachines = new Set<string>();

  async function entriesFor(id: string): Promise<InventoryItem[]> {
    const entry: InventoryItem = { kind: 'other', name: nameOf(id), platformId: id };
    if (borrowed.includes(id)) return [{ ...entry, notOwnedReason: reasons.borrowed }];
    if (unreadable.includes(id)) return [{ ...entry, notOwnedReason: reasons.unreadable }];
    if (!typeOf(id)) return [{ ...entry, notOwnedReason: reasons.group }];
    if (!ours.includes(id) && typeOf(id) !== types.deployment)
      return [{ ...entry, notOwnedReason: reasons.unforeseen }];

    const { found, unreadable: isClosed } = await readUnlessClosed(api, id);
    if (isClosed)
      return [written.get(id) ? entry : { ...entry, ownershipUnknownReason: reasons.appearedLater }];
    if (!found && typeOf(id) === types.machine) groupsOfLostMachines.add(groupOf(id));
    if (!found && !written.get(id)) return [{ ...entry, ownershipUnknownReason: reasons.appearedLater }];
    if (!found) unseen.push(id);
    const made = { ...entry, name: found?.name ?? entry.name, fingerprint: found && fingerprintOf(found) };
    if (typeOf(id) === types.disk) return [{ ...made, kind: 'disk', independent: true }];
    return typeOf(id) === types.machine
      ? [{ ...made, kind: 'machine' }, ...(await implicitDisksOf(api, id))]
      : [made];
  }

  const entries = await Promise.all([...written.keys()].filter(standsAlone).map(entriesFor));
  const known = new Set([...written.keys(), ...subject.inventory.map(({ platformId }) => platformId)]);
  const suspects = (ids: string[], ownershipUnknownReason: string) =>
    ids
      .filter((id) => standsAlone(id) && !known.has(id))
      .map((id): InventoryItem => ({
        kind: 'other',
        name: nameOf(id),
        platformId: id,
        ownershipUnknownReason,
      }));
  const strays = await Promise.all(
    [...groupsOfLostMachines].map((group) => strayDisksIn(api, group, startedAt)),
  );
  const ledger = [
    ...entries.flat(),
    ...suspects(isComplete ? [] : ours, reasons.operationsLost),
    ...suspects(strays.flat(), reasons.machineLost),
  ];
  return { ledger, unseen };
}

/** Only a machine says which disks are its own. Without it, these are the ones that could be. */
async function strayDisksIn(api: ArmApi, group: string, since: string): Promise<string[]> {
  const ids = (await listedIn(api, group)).filter((id) => typeOf(id) === types.disk);
  const disks = await Promise.all(ids.map((id) => api.get(id, ManagedDisk)));
  return ids.filter((_, index) => {
    const disk = disks[index];
    return disk && !disk.managedBy && secondsBetween(since, disk.properties.timeCreated ?? since) >= 0;
  });
}

/** The disks that Azure made for a machine, which no template declares and which outlive it. */
async function implicitDisksOf(api: ArmApi, machineId: string): Promise<InventoryItem[]> {
  const vm = await api.machine(machineId);
  const disks = (vm ? managedDisksOf(vm) : []).filter(
    ({ createOption = '' }) => !/^attach$/i.test(createOption),
  );
  const entries = disks.map(async ({ id }): Promise<InventoryItem[]> => {
    const disk = await api.get(id, ManagedDisk);
    // A machine that failed over a disk's name being taken still names that disk.
    if (disk && disk.managedBy !== machineId) return [];
    const fingerprint = disk && fingerprintOf(disk);
    return [
      {
        kind: 'disk',
        name: disk?.name ?? nameOf(id),
        platformId: id,
        independent: true,
        machineId,
        fingerprint,
      },
    ];
  });
  return (await Promise.all(entries)).flat();
}
