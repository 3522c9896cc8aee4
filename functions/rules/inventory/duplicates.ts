// A create that two searches missed is sent again, and a search can lag for longer than that. So it is remembered.
import { asResource, type Observation, type Resource, resourcesIn } from '../../../model/observation.ts';
import type { Call, DeploymentRecord, LostCreate } from '../../../model/records.ts';
import { addEvent } from '../operations/events.ts';
import { putInInventory } from './inventory.ts';
import { DAY, HOUR, secondsBetween } from '../time.ts';

/** With no sign that a search lags, it is trusted after this many times an endpoint's `settleSeconds`. */
const SETTLES_TO_TRUST = 20;
const LONGEST_WAIT_SECONDS = HOUR;
const REMEMBERED_SECONDS = DAY;

/** All else that a call makes is part of a machine, and is seen with it. */
export function standsAlone({ makes }: Call): boolean {
  return makes?.kind === 'deployment' || makes?.kind === 'machine' || makes?.independent === true;
}

/** Each time that one call is sent it has the same marker, so one search finds what any of them made. */
export function rememberLost(record: DeploymentRecord, call: Call): void {
  const others = record.lostCreates.filter(({ marker }) => marker !== call.marker);
  record.lostCreates = [...others, { ...call, missedAt: undefined }];
}

/** Notes what became of a create that was sent again. */
export function noteResent(record: DeploymentRecord, { key, marker, madeId, error }: Call): void {
  for (const lost of record.lostCreates) {
    if (lost.marker === marker) lost.successorId ??= madeId;
    if (lost.key === key && error?.code === 'name-taken') lost.hasTakenName = true;
  }
}

export function isTooOldToShow({ sendBy }: LostCreate, now: string): boolean {
  return Math.abs(secondsBetween(sendBy, now)) > REMEMBERED_SECONDS;
}

/** Whether the platform has something that the search for this create should list by now. */
export function searchIsBehind({ observed }: DeploymentRecord, lost: LostCreate): boolean {
  const isThere = observed && resourcesIn(observed).some(({ platformId }) => platformId === lost.successorId);
  return [isThere, lost.hasTakenName, lost.isAtWork].includes(true);
}

export function isWorthWaitingFor(
  record: DeploymentRecord,
  lost: LostCreate,
  now: string,
  settleSeconds: number,
): boolean {
  const patience = searchIsBehind(record, lost) ? Infinity : SETTLES_TO_TRUST * settleSeconds;
  return Math.abs(secondsBetween(lost.sendBy, now)) < Math.min(patience, LONGEST_WAIT_SECONDS);
}

export function deploymentIn({ others }: Observation): Resource | undefined {
  return others.find(({ kind }) => kind === 'deployment');
}

/** A machine or a disk joins its deployment, under a name of its own so that no request takes it for the other. */
export function addDuplicatePart(record: DeploymentRecord, { origin }: Call, part: Resource): string {
  const isTaken = (name: string) => record.inventory.some((item) => item.name === name);
  let name = `${part.name}-duplicate`;
  for (let count = 2; isTaken(name); count++) name = `${part.name}-duplicate-${count}`;
  const independent = part.kind === 'disk' || undefined;
  putInInventory(record, { ...part, name, named: true, independent, origin, duplicate: true });
  return name;
}

export function reportDuplicate(
  record: DeploymentRecord,
  { summary }: Call,
  twin: Resource,
  at: string,
): void {
  addEvent(record, {
    type: 'deployment.duplicate',
    at,
    message:
      `"${summary}" got no answer and was sent again, and ${record.endpoint} carried out both. ` +
      `The extra ${twin.kind} is ${twin.name} (${twin.platformId}). Destroying ${record.name} deletes it too.`,
  });
}

/** As last observed. */
export function duplicatesOf({ duplicates, inventory, observed }: DeploymentRecord): Resource[] {
  const extra = new Set(inventory.filter(({ duplicate }) => duplicate).map(({ platformId }) => platformId));
  const parts = observed && extra.size > 0 ? resourcesIn(observed) : [];
  return [
    ...duplicates.flatMap((seen) => deploymentIn(seen) ?? []),
    ...parts.filter(({ platformId }) => extra.has(platformId)),
  ].map((thing) => asResource(thing.kind, thing));
}

/** Puts a duplicate in the place of a deployment that a teardown has deleted, so that the teardown goes on with it. */
export function takeUpDuplicate(record: DeploymentRecord, duplicate: Observation): void {
  // The same work has the same key, and an operation does no work twice.
  for (const call of record.calls) call.key = `earlier ${call.key}`;
  const strangers = new Set(
    duplicate.machines.filter(({ stranger }) => stranger).map(({ platformId }) => platformId),
  );
  for (const thing of resourcesIn(duplicate))
    putInInventory(record, {
      ...asResource(thing.kind, thing),
      ...(strangers.has(thing.platformId) ? { stranger: true } : { origin: record.provisionId }),
    });
}
