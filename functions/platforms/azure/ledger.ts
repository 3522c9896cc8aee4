// Azure keeps no list of what a deployment made: outputResources is empty after a failure, and leaves out disks.
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import type { ArmApi } from './api.ts';
import { orDenial } from './errors.ts';
import { groupOf, isPartOf, nameOf, typeOf, types } from './ids.ts';
import { blobItems, diskItem, disksMadeSince, disksMadeWith, networkingMadeWith } from './made-with.ts';
import type { DeployKeys } from './requests.ts';
import { showsAllItHolds, type Vm } from './vm.ts';
import { madeInGaps, type Walk } from './walk.ts';
import { AnyResource, fingerprintOf, isSuccess } from './wire.ts';

const reasons = {
  borrowed: 'The resource was there before, and was borrowed.',
  unforeseen:
    'The template wrote this resource, but what-if had not foreseen that, so it may have been there before. Review it.',
  unreadable: 'Azure does not let Tenure read this resource, so it may have been there before. Review it.',
  group: 'This is a resource group, and deleting it would take all that anyone has put in it.',
  operationsLost:
    'Azure lost the deployment’s operations, so Tenure cannot show that it made this. Delete it yourself if it did, or release the deployment.',
  machineLost:
    'This disk was made while the template ran, and may be the disk of a machine that went before Tenure could read it. Delete it yourself if it is, or release the deployment.',
  appearedLater:
    'The template failed to make it, and it appeared only later. Delete it yourself if it is the deployment’s, or release the deployment.',
};

/** A resource is ours only if it was absent beforehand and the deployment then wrote it. */
export async function ledgerFrom(
  api: ArmApi,
  subject: Subject,
  { ours, borrowed, unreadable = [] }: DeployKeys,
  { targets, isComplete, gaps = [] }: Walk,
  startedAt: string,
) {
  const written = new Map(targets.map(({ id, state }) => [id, isSuccess(state)]));
  const unwalked = ours.filter((id) => typeOf(id) && !written.has(id));
  for (const id of await madeInGaps(api, unwalked, gaps)) written.set(id, false);
  const wholes = ours.filter((id) => typeOf(id) && (written.has(id) || !isComplete));
  const standsAlone = (id: string) => !wholes.some((whole) => isPartOf(id, whole));
  const known = new Set([...written.keys(), ...subject.inventory.map(({ platformId }) => platformId)]);
  /** Reported as made, and not there or not listed yet. */
  const unseen: string[] = [];
  const groupsOfLostMachines = new Set<string>();

  async function entriesFor(id: string): Promise<InventoryItem[]> {
    const entry: InventoryItem = { kind: 'other', name: nameOf(id), platformId: id };
    if (borrowed.includes(id)) return [{ ...entry, notOwnedReason: reasons.borrowed }];
    if (unreadable.includes(id)) return [{ ...entry, notOwnedReason: reasons.unreadable }];
    if (!typeOf(id)) return [{ ...entry, notOwnedReason: reasons.group }];
    if (!ours.includes(id) && typeOf(id) !== types.deployment)
      return [{ ...entry, notOwnedReason: reasons.unforeseen }];

    const isMachine = typeOf(id) === types.machine;
    const vm = isMachine ? await orDenial(api.machine(id)) : undefined;
    const { found, unreadable: isClosed } = vm ?? (await orDenial(api.get(id, AnyResource)));
    if (isMachine && !found && !isClosed) groupsOfLostMachines.add(groupOf(id));
    if (!found && !written.get(id)) return [{ ...entry, ownershipUnknownReason: reasons.appearedLater }];
    if (!found && !isClosed) unseen.push(id);
    const made = { ...entry, name: found?.name ?? entry.name, fingerprint: found && fingerprintOf(found) };
    if (typeOf(id) === types.disk) return [{ ...made, kind: 'disk', independent: true }];
    if (!isMachine) return [made];
    return [{ ...made, kind: 'machine' }, ...((found ?? isClosed) ? await madeWith(id, vm?.found) : [])];
  }

  async function madeWith(machineId: string, vm: Vm | undefined): Promise<InventoryItem[]> {
    if (!vm || !showsAllItHolds(vm)) {
      const disks = await disksMadeSince(api, groupOf(machineId), startedAt);
      return disks
        .filter(({ id, managedBy }) => managedBy === machineId && !known.has(id))
        .map((disk) => diskItem(disk.id, disk, machineId));
    }
    // Since an earlier try made the machine, someone may have given it a NIC.
    const isNew = !subject.inventory.some(({ platformId }) => platformId === machineId);
    const networking = isNew ? await networkingMadeWith(api, vm, startedAt, known) : undefined;
    unseen.push(...(networking?.unlisted ?? []));
    // A blob goes with its storage account.
    const blobs = blobItems(vm).filter(
      ({ platformId }) => !wholes.some((id) => platformId.includes(`//${nameOf(id)}.blob.`)),
    );
    return [...(await disksMadeWith(api, vm, startedAt)), ...(networking?.items ?? []), ...blobs];
  }

  const entries = await Promise.all([...written.keys()].filter(standsAlone).map(entriesFor));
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
  return (await disksMadeSince(api, group, since)).filter(({ managedBy }) => !managedBy).map(({ id }) => id);
}
