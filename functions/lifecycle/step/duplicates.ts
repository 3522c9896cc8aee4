// Looks for what a create made after it had been given up for lost.
import type { Observation, Resource } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord, LostCreate } from '../../../model/records.ts';
import { isOpen, markerPrefix } from '../../rules/operations/calls.ts';
import { addDuplicatePart, deploymentIn, isTooOldToShow, reportDuplicate } from '../../rules/inventory/duplicates.ts';
import { recordMade, withInventory } from '../../rules/inventory/inventory.ts';
import { Owners } from '../import/owners.ts';
import { type Made, TryLater } from '../ports/adapter.ts';
import { adapterFor, type Services } from '../services.ts';

/** Edits the record, which the caller then saves. */
export async function seekLostCreates(services: Services, record: DeploymentRecord): Promise<void> {
  for (const lost of record.lostCreates) {
    // Until the call that took its place has ended, what that one makes cannot be told from a duplicate.
    if (record.calls.some((call) => isOpen(call) && call.key === lost.key)) continue;
    const found = await search(services, record, lost);
    if (!found) continue;
    // A search that lists what was made later has caught up.
    const hasCaughtUp = found.some(({ madeId }) => madeId === lost.successorId);
    if (found.length > 0) lost.hasTakenName = undefined;
    for (const made of found.filter(({ madeId }) => madeId !== lost.successorId))
      await account(services, record, lost, made);
    if (hasCaughtUp || isTooOldToShow(lost, services.clock.now()))
      record.lostCreates = record.lostCreates.filter((other) => other !== lost);
  }
}

/** Answers nothing if the platform cannot say yet. That must not hold up other work. */
async function search(
  services: Services,
  record: DeploymentRecord,
  lost: LostCreate,
): Promise<Made[] | undefined> {
  try {
    const found = await adapterFor(services, record).findAll?.(lost);
    lost.isAtWork = undefined;
    return found;
  } catch (error) {
    if (error instanceof TryLater && error.why === 'busy') lost.isAtWork = true;
    else if (!(error instanceof Refusal)) throw error;
    return undefined;
  }
}

async function account(
  services: Services,
  record: DeploymentRecord,
  lost: LostCreate,
  { handle, madeId }: Made,
): Promise<void> {
  if (!lost.makes) return;
  const { kind, name, machineId } = lost.makes;
  const thing = { kind, name, platformId: madeId };
  const known = [
    ...record.inventory.filter(({ named, kind }) => named ?? kind === 'deployment'),
    ...record.removed,
    ...record.duplicates.flatMap(({ others }) => others),
  ];
  if (known.some(({ platformId }) => platformId === madeId)) return;
  if (await isAnothers(services, record, thing)) return;

  const now = services.clock.now();
  const isNamesake = (item: Resource & { machineId?: string }) =>
    item.kind === kind && (kind === 'deployment' || (item.name === name && item.machineId === machineId));
  const wasReplaced = lost.successorId !== undefined || known.some(isNamesake);
  if (!wasReplaced && lost.marker.startsWith(markerPrefix(record.id))) {
    // It is the only one, so the call has been found after all, and is followed to its end.
    const { successorId, hasTakenName, isAtWork, ...sent } = lost;
    const call = { ...sent, handle, state: 'running' as const, changedAt: now };
    record.calls = [...record.calls.filter(({ key }) => key !== call.key), call];
    recordMade(record, call, madeId);
    lost.successorId = madeId;
  } else if (kind === 'deployment') {
    const seen = await observeDuplicate(services, record, thing);
    if (!seen) return;
    record.duplicates.push(seen);
    reportDuplicate(record, lost, deploymentIn(seen) ?? thing, now);
  } else reportDuplicate(record, lost, { ...thing, name: addDuplicatePart(record, lost, thing) }, now);
}

/** Reads the duplicate deployments again, and lets go of those that have gone or that someone has imported. */
export async function rereadDuplicates(services: Services, record: DeploymentRecord): Promise<void> {
  const remaining: Observation[] = [];
  for (const deployment of record.duplicates.flatMap((seen) => deploymentIn(seen) ?? [])) {
    if (await isAnothers(services, record, deployment)) continue;
    const seen = await observeDuplicate(services, record, deployment);
    if (seen) remaining.push(seen);
  }
  record.duplicates = remaining;
}

async function isAnothers(services: Services, record: DeploymentRecord, thing: Resource): Promise<boolean> {
  return (await new Owners(services, record.endpoint).of(thing, record)) !== undefined;
}

/** As it would look to a record that had just made it. */
async function observeDuplicate(
  services: Services,
  record: DeploymentRecord,
  deployment: Resource,
): Promise<Observation | undefined> {
  const own = { ...record, inventory: [deployment], wanted: [], observed: undefined, whole: false };
  const seen = await adapterFor(services, own).observe();
  return seen.exists ? withInventory(seen, own) : undefined;
}
