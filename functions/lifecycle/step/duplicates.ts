// Looks for what a create made after it had been given up for lost.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Observation, Resource } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { LostCreate } from '../../../model/records/call.ts';
import { isOpen, markerPrefix } from '../../rules/operations/calls.ts';
import {
  addDuplicateDeployment,
  addDuplicatePart,
  deploymentIn,
  forgetLost,
  foundAfterAll,
  isTooOldToShow,
  withLostCreate,
} from '../../rules/inventory/duplicates.ts';
import { withInventory } from '../../rules/inventory/inventory.ts';
import { revised } from '../../rules/revise.ts';
import { Owners } from '../import/owners.ts';
import { type Made, TryLater } from '../ports/adapter.ts';
import { adapterFor, adapterOn, type Services } from '../services.ts';
import type { Draft } from '../store/draft.ts';

export async function seekLostCreates(services: Services, draft: Draft): Promise<void> {
  for (const lost of draft.record.work.lostCreates) {
    // Until the call that took its place has ended, what that one makes cannot be told from a duplicate.
    if (draft.record.work.calls.some((call) => isOpen(call) && call.key === lost.key)) continue;
    const found = await search(services, draft, lost);
    if (!found) continue;
    // A search that lists what was made later has caught up.
    const hasCaughtUp = found.some(({ madeId }) => madeId === lost.successorId);
    if (found.length > 0) draft.apply(withLostCreate, lost, { hasTakenName: undefined });
    for (const made of found.filter(({ madeId }) => madeId !== lost.successorId))
      await account(services, draft, lost.marker, made);
    if (hasCaughtUp || isTooOldToShow(lost, services.clock.now())) draft.apply(forgetLost, lost);
  }
}

/** Answers nothing if the platform cannot say yet. That must not hold up other work. */
async function search(services: Services, draft: Draft, lost: LostCreate): Promise<Made[] | undefined> {
  try {
    const found = await adapterOn(services, draft).findAll?.(lost);
    draft.apply(withLostCreate, lost, { isAtWork: undefined });
    return found;
  } catch (error) {
    if (error instanceof TryLater && error.why === 'busy')
      draft.apply(withLostCreate, lost, { isAtWork: true });
    else if (!(error instanceof Refusal)) throw error;
    return undefined;
  }
}

async function account(services: Services, draft: Draft, marker: string, made: Made): Promise<void> {
  const { record } = draft;
  const { inventory, removed, duplicates } = record.observed;
  const lost = record.work.lostCreates.find((each) => each.marker === marker);
  if (!lost?.makes) return;
  const { kind, name, machineId } = lost.makes;
  const thing = { kind, name, platformId: made.madeId };
  const known = [
    ...inventory.filter(({ named, kind }) => named ?? kind === 'deployment'),
    ...removed,
    ...duplicates.flatMap(({ others }) => others),
  ];
  if (known.some(({ platformId }) => platformId === made.madeId)) return;
  if (await isAnothers(services, record, thing)) return;

  const now = services.clock.now();
  const isNamesake = (item: Resource & { machineId?: string }) =>
    item.kind === kind && (kind === 'deployment' || (item.name === name && item.machineId === machineId));
  const wasReplaced = lost.successorId !== undefined || known.some(isNamesake);
  if (!wasReplaced && marker.startsWith(markerPrefix(record.id))) {
    draft.apply(foundAfterAll, lost, made, now);
  } else if (kind === 'deployment') {
    const seen = await observeDuplicate(services, record, thing);
    if (seen) draft.apply(addDuplicateDeployment, lost, thing, seen, now);
  } else {
    draft.apply(addDuplicatePart, lost, thing, now);
  }
}

/** Reads the duplicate deployments again, and lets go of those that have gone or that someone has imported. */
export async function rereadDuplicates(services: Services, draft: Draft): Promise<void> {
  const { record } = draft;
  const duplicates: Observation[] = [];
  for (const deployment of record.observed.duplicates.flatMap((seen) => deploymentIn(seen) ?? [])) {
    if (await isAnothers(services, record, deployment)) continue;
    const seen = await observeDuplicate(services, record, deployment);
    if (seen) duplicates.push(seen);
  }
  draft.apply(revised, { observed: { duplicates } });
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
  const own = revised(record, {
    whole: false,
    desired: { machines: [] },
    observed: { inventory: [deployment], latest: undefined },
  });
  const seen = await adapterFor(services, own).observe();
  return seen.exists ? withInventory(seen, own) : undefined;
}
