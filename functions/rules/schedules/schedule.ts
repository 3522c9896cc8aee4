import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Boundary, Schedule } from '../../../model/schedule.ts';
import type { ScheduleUse } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { isPaused } from '../automation/pauses.ts';
import { unlessSuspended } from '../goals/power.ts';
import { revised } from '../revise.ts';
import { statusOf } from '../status/status.ts';
import { addSeconds, hasCome, isAfter, latestOf, secondsBetween } from '../time.ts';
import { lastBoundary, nextOfEachKind } from './boundaries.ts';
import type { PolicyContext, ScheduledTask } from '../automation/scheduled-task.ts';

/** The ids of the machines that nothing automatic starts. */
export function wantedOff({ desired }: DeploymentRecord): Set<string> {
  return new Set(
    desired.machines.filter(({ standby }) => standby === 'off').map(({ platformId }) => platformId),
  );
}

/** The boundary that is still owed, if there is one, and the next start and stop. */
export function scheduleTasks(
  record: DeploymentRecord,
  { now, schedule, leadSeconds }: PolicyContext,
): ScheduledTask[] {
  const { desired, observed } = record;
  const { schedule: use } = desired;
  const all = observed.latest?.machines ?? [];
  const hasLapsed = desired.lease !== undefined && hasCome(desired.lease.expiresAt, now);
  if (!use || !schedule || all.length === 0 || hasLapsed) return [];
  const { name, since, handledUpTo, holdUntil, startedEarlyFor } = use;
  const actsAt = (boundary: Boundary) => timeToAct(boundary, schedule, leadSeconds);

  // What is half built or has expired is stopped with the rest, and never started.
  const standby = wantedOff(record);
  const toStart =
    statusOf(record) === 'ready' ? all.filter(({ platformId }) => !standby.has(platformId)) : [];
  const machinesFor = ({ power }: Boundary) => (power === 'on' ? toStart : all);

  function task(boundary: Boundary, reason: string, notBefore?: string): ScheduledTask[] {
    const { at, power } = boundary;
    const ids = machinesFor(boundary).map(({ platformId }) => platformId);
    if (ids.length === 0) return [];
    const request = { action: `power-${power}` as const, ...(ids.length < all.length && { machines: ids }) };
    return [
      {
        kind: 'operation',
        trigger: 'schedule',
        key: at,
        at: latestOf(actsAt(boundary), notBefore),
        request,
        reason,
      },
    ];
  }
  function byTheRules(boundary: Boundary): ScheduledTask[] {
    const { at, power } = boundary;
    if (at === startedEarlyFor) return [];
    const early = leadSeconds && power === 'on' ? ` early, to be on by ${timeText(at)}` : '';
    return task(boundary, `The schedule ${name} ${power === 'on' ? 'starts' : 'stops'} it${early}.`);
  }

  function owed(last: Boundary): ScheduledTask[] {
    if (holdUntil)
      return task(
        last,
        `The hold ends, and the schedule ${name} wants the machines ${last.power}.`,
        holdUntil,
      );
    if (isAfter(last.at, handledUpTo) && last.at !== startedEarlyFor) return byTheRules(last);
    const meant = last.power === 'off' ? unlessSuspended(all) : toStart;
    const strays = meant.some(({ power }) => power !== last.power && power !== 'unknown');
    const isCorrected = strays && isAfter(last.at, since) && schedule && enforces(schedule);
    return isCorrected ? task(last, `The schedule ${name} is enforced, and has it ${last.power}.`) : [];
  }

  const from = latestOf(now, holdUntil);
  const coming = nextOfEachKind(schedule, from);
  // A start whose early time has come is as good as past, or the stop before it would be enforced against it.
  const [first] = coming;
  const hasBegun = first?.power === 'on' && (first.at === startedEarlyFor || hasCome(actsAt(first), from));
  const last = hasBegun ? first : lastBoundary(schedule, from);
  const later = hasBegun ? nextOfEachKind(schedule, first.at) : coming;
  return [...(last ? owed(last) : []), ...later.flatMap(byTheRules)];
}

/** Notes whether a start is owed and cannot be made, since those hours are no saving of the schedule's. */
export function notingLateStart(record: DeploymentRecord, context: PolicyContext): DeploymentRecord {
  const isLate = (task: ScheduledTask) =>
    task.kind === 'operation' &&
    task.request.action === 'power-on' &&
    hasCome(task.at, context.now) &&
    (isPaused(context) || record.automation.setback?.scheduledTask === task.key);
  const mayBeLate = isPaused(context) || record.automation.setback !== undefined;
  const startIsLate = (mayBeLate && scheduleTasks(record, context).some(isLate)) || undefined;
  return revised(record, { automation: { startIsLate } });
}

/** An early start never takes more than half of the time since the boundary before it. */
function timeToAct({ at, power }: Boundary, schedule: Schedule, leadSeconds: number | undefined): string {
  if (!leadSeconds || power !== 'on') return at;
  const before = lastBoundary(schedule, addSeconds(at, -1))?.at;
  return addSeconds(at, -Math.min(leadSeconds, before ? secondsBetween(before, at) / 2 : Infinity));
}

/** Enforcing a schedule that only stops would mean that nobody could ever start a machine. */
function enforces({ enforce, rules }: Schedule): boolean {
  return enforce && rules.some(({ start }) => start) && rules.some(({ stop }) => stop);
}

/** A schedule that is newly attached waits for its next boundary. */
export function attachedNow(name: string, now: string): ScheduleUse {
  return { name, since: now, handledUpTo: now };
}
