// What an import takes into custody, and what it leaves to others.
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { ImportSpec } from '../../../model/import.ts';
import type { Disk, Machine } from '../../../model/observation.ts';
import { invalidFields, invalidInput, Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { listOf } from '../../../model/wording.ts';
import { wantAsItIs } from '../drift/wanted.ts';
import { sameName } from '../goals/context.ts';
import { describeOrder } from '../order/entries.ts';
import { revised } from '../revise.ts';
import { MOST_MACHINES_AND_DISKS } from '../teams/limit.ts';
import { planLine } from '../plan/lines.ts';

const UNCONFIRMED = 'The import of the deployment did not confirm that Tenure may delete this resource.';

/** Whether a record has a platform object in its custody, or is still passing it on as a kept disk. */
export function holds({ gone, observed, outbox }: DeploymentRecord, platformId: string): boolean {
  return (
    outbox.transfers.some((disk) => disk.direction === 'out' && disk.platformId === platformId) ||
    (!gone && observed.inventory.some((item) => item.platformId === platformId && isInCustody(item)))
  );
}

/** A machine that may not be deleted is still stopped, started and resized. */
export function isInCustody({ kind, handedOver, notOwnedReason }: InventoryItem): boolean {
  return !handedOver && (!notOwnedReason || kind === 'machine');
}

export function ownableAmong(unproven: InventoryItem[]): string[] {
  return unproven
    .filter(({ kind, notOwnedReason }) => kind !== 'deployment' && !notOwnedReason)
    .map(({ platformId }) => platformId);
}

/** Spares all that a deployment may not have made, unless the caller says that it is ours. */
export function confirmed(
  unproven: InventoryItem[] | undefined,
  { endpoint, owned = [] }: ImportSpec,
): InventoryItem[] {
  if (!unproven && owned.length > 0)
    throw invalidInput({
      path: 'owned',
      message: `Leave it out: ${endpoint} shows what a deployment holds.`,
    });

  const isAmong = (ids: string[], id: string) => ids.some((other) => sameName(other, id));
  const known = (unproven ?? [])
    .filter(({ notOwnedReason }) => !notOwnedReason)
    .map(({ platformId }) => platformId);
  const errors = owned.flatMap((id, index) =>
    isAmong(known, id)
      ? []
      : { path: `owned[${index}]`, message: `${id} is not among the deployment’s resources.` },
  );
  if (errors.length > 0) throw invalidFields(errors);

  return (unproven ?? []).map((item) =>
    item.kind === 'deployment' || isAmong(owned, item.platformId)
      ? item
      : { notOwnedReason: UNCONFIRMED, ...item },
  );
}

/**
 * A deployment is stopped and destroyed as one, so it is never imported in part. Where a catalog item or a
 * template decides which machines there are, to list the deployment is to list them all.
 */
export function checkNoMachineIsUnlisted(
  { listsMachines }: DeploymentRecord,
  deployment: { name: string; platformId: string },
  machines: Machine[],
  listed: string[] | undefined,
): void {
  if (!listed || (!listsMachines && listed.includes(deployment.platformId))) return;
  const unlisted = machines.filter(({ platformId }) => !listed.includes(platformId)).map(({ name }) => name);
  if (unlisted.length === 0) return;
  throw new Refusal(
    'needs-consent',
    `${deployment.name} also holds ${listOf(unlisted)}, which the import does not list and may be someone else’s.`,
  );
}

export function checkFitsOneRecord(name: string, machines: Machine[]): void {
  const total = machines.length + machines.flatMap(({ disks }) => disks.filter(({ boot }) => !boot)).length;
  if (total <= MOST_MACHINES_AND_DISKS) return;
  throw new Refusal(
    'too-large',
    `${name} has ${total} machines and data disks, and the limit is ${MOST_MACHINES_AND_DISKS}.`,
  );
}

/** The disks on a machine that come in as `keep`: those that were listed or, without a list, all that can be detached. */
export function disksToKeep({ disks }: Machine, listed: string[] | undefined): Disk[] {
  return disks.filter((disk) => !disk.boot && (listed?.includes(disk.platformId) ?? disk.independent));
}

export function describeImport({ name, desired }: DeploymentRecord, taken: InventoryItem[]): PlannedChange[] {
  const statusOf = ({ notOwnedReason, keep }: InventoryItem) =>
    notOwnedReason ? 'never deleted' : keep ? 'keep' : 'imported';
  // Whoever asks knows what they did not confirm.
  const noteOn = ({ notOwnedReason }: InventoryItem) =>
    notOwnedReason === UNCONFIRMED ? undefined : notOwnedReason;
  return [
    planLine(name, 'management', null, desired.management),
    ...taken.map((item) => planLine(item.name, item.kind, null, statusOf(item), { note: noteOn(item) })),
    ...describeOrder([], desired.order ?? [], () => true),
  ];
}

/** An import that does not succeed lets go of all that it had claimed, and of its name. */
export function afterImport(record: DeploymentRecord, hasSucceeded: boolean): DeploymentRecord {
  return hasSucceeded
    ? wantAsItIs(revised(record, { whole: !record.observed.latest?.fault }))
    : revised(record, { gone: 'released', observed: { inventory: [], latest: undefined } });
}
