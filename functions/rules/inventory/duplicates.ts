// A create that two searches missed is sent again, and a search can lag for longer than that. So it is remembered.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { asResource, type Observation, type Resource, resourcesIn } from '../../../model/observation.ts';
import type { Call, LostCreate } from '../../../model/records/call.ts';
import { currentCall } from '../operations/calls.ts';
import { withEvent } from '../operations/events.ts';
import { revised } from '../revise.ts';
import { putInInventory, recordMade } from './inventory.ts';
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
export function rememberLost(record: DeploymentRecord, call: Call): DeploymentRecord {
  const others = record.work.lostCreates.filter(({ marker }) => marker !== call.marker);
  return revised(record, { work: { lostCreates: [...others, { ...call, missedAt: undefined }] } });
}

export function withLostCreate(
  record: DeploymentRecord,
  { marker }: LostCreate,
  changes: Partial<LostCreate>,
): DeploymentRecord {
  const lostCreates = record.work.lostCreates.map((lost) =>
    lost.marker === marker ? { ...lost, ...changes } : lost,
  );
  return revised(record, { work: { lostCreates } });
}

export function forgetLost(record: DeploymentRecord, { marker }: LostCreate): DeploymentRecord {
  return revised(record, {
    work: { lostCreates: record.work.lostCreates.filter((lost) => lost.marker !== marker) },
  });
}

/** Notes what became of a create that was sent again. */
export function noteResent(record: DeploymentRecord, call: Call): DeploymentRecord {
  const { key, marker, madeId, error } = currentCall(record, call);
  const lostCreates = record.work.lostCreates.map((lost) => ({
    ...lost,
    ...(lost.marker === marker && { successorId: lost.successorId ?? madeId }),
    ...(lost.key === key && error?.code === 'name-taken' && { hasTakenName: true }),
  }));
  return revised(record, { work: { lostCreates } });
}

/** What a lost create made is the only one, so the call has been found after all, and is followed to its end. */
export function foundAfterAll(
  record: DeploymentRecord,
  lost: LostCreate,
  { handle, madeId }: { handle: string; madeId: string },
  now: string,
): DeploymentRecord {
  const { successorId, hasTakenName, isAtWork, ...sent } = lost;
  const call = { ...sent, handle, state: 'running' as const, changedAt: now };
  const calls = [...record.work.calls.filter(({ key }) => key !== call.key), call];
  return withLostCreate(recordMade(revised(record, { work: { calls } }), call, madeId), lost, {
    successorId: madeId,
  });
}

export function isTooOldToShow({ sendBy }: LostCreate, now: string): boolean {
  return Math.abs(secondsBetween(sendBy, now)) > REMEMBERED_SECONDS;
}

/** Whether the platform has something that the search for this create should list by now. */
export function searchIsBehind({ observed }: DeploymentRecord, lost: LostCreate): boolean {
  const isThere =
    observed.latest && resourcesIn(observed.latest).some(({ platformId }) => platformId === lost.successorId);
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
export function addDuplicatePart(
  record: DeploymentRecord,
  lost: LostCreate,
  part: Resource,
  at: string,
): DeploymentRecord {
  const isTaken = (name: string) => record.observed.inventory.some((item) => item.name === name);
  let name = `${part.name}-duplicate`;
  for (let count = 2; isTaken(name); count++) name = `${part.name}-duplicate-${count}`;
  const item = {
    ...part,
    name,
    named: true,
    independent: part.kind === 'disk' || undefined,
    rootOperationId: lost.rootOperationId,
    duplicate: true,
  };
  return reportDuplicate(putInInventory(record, item), lost, item, at);
}

export function addDuplicateDeployment(
  record: DeploymentRecord,
  lost: LostCreate,
  twin: Resource,
  seen: Observation,
  at: string,
): DeploymentRecord {
  const duplicates = [...record.observed.duplicates, seen];
  return reportDuplicate(revised(record, { observed: { duplicates } }), lost, deploymentIn(seen) ?? twin, at);
}

function reportDuplicate(
  record: DeploymentRecord,
  { summary }: Call,
  twin: Resource,
  at: string,
): DeploymentRecord {
  return withEvent(record, {
    type: 'deployment.duplicate',
    at,
    message:
      `"${summary}" got no answer and was sent again, and ${record.endpoint} carried out both. ` +
      `The extra ${twin.kind} is ${twin.name} (${twin.platformId}). Destroying ${record.name} deletes it too.`,
  });
}

/** As last observed. */
export function duplicatesOf({ observed }: DeploymentRecord): Resource[] {
  const extra = new Set(
    observed.inventory.filter(({ duplicate }) => duplicate).map(({ platformId }) => platformId),
  );
  const parts = observed.latest && extra.size > 0 ? resourcesIn(observed.latest) : [];
  return [
    ...observed.duplicates.flatMap((seen) => deploymentIn(seen) ?? []),
    ...parts.filter(({ platformId }) => extra.has(platformId)),
  ].map((thing) => asResource(thing.kind, thing));
}

/** Puts a duplicate in the place of a deployment that a teardown has deleted, so that the teardown goes on with it. */
export function takeUpDuplicate(record: DeploymentRecord, duplicate: Observation): DeploymentRecord {
  const { observed, work, provisionId } = record;
  const strangers = new Set(
    duplicate.machines.filter(({ stranger }) => stranger).map(({ platformId }) => platformId),
  );
  const items = resourcesIn(duplicate).map((thing) => ({
    ...asResource(thing.kind, thing),
    ...(strangers.has(thing.platformId) ? { stranger: true } : { rootOperationId: provisionId }),
  }));
  return revised(items.reduce(putInInventory, record), {
    observed: { duplicates: observed.duplicates.filter((other) => other !== duplicate) },
    // The same work has the same key, and an operation does no work twice.
    work: { calls: work.calls.map((call) => ({ ...call, key: `earlier ${call.key}` })) },
  });
}
