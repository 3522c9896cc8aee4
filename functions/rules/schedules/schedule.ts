import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import type { Boundary, Schedule } from '../../../model/schedule.ts';
import type { ScheduleUse } from '../../../model/timekeeping.ts';
import { statusOf } from '../status/status.ts';
import { hasCome, isAfter, latestOf } from '../time.ts';
import { boundariesAfter, lastBoundary } from './boundaries.ts';
import type { PolicyContext, ScheduledTask } from '../automation/scheduled-task.ts';

/** Over a holiday of two weeks, a schedule stops every evening and starts nothing. */
const MOST_BOUNDARIES_AHEAD = 60;

/** The ids of the machines that nothing automatic starts. */
export function wantedOff({ desired }: DeploymentRecord): Set<string> {
  return new Set(
    desired.machines.filter(({ standby }) => standby === 'off').map(({ platformId }) => platformId),
  );
}

/** The boundary that is still owed, if there is one, and the next start and stop. */
export function scheduleTasks(record: DeploymentRecord, { now, schedule }: PolicyContext): ScheduledTask[] {
  const { desired, observed } = record;
  const { schedule: use } = desired;
  const all = observed.latest?.machines ?? [];
  const hasLapsed = desired.lease !== undefined && hasCome(desired.lease.expiresAt, now);
  if (!use || !schedule || all.length === 0 || hasLapsed) return [];
  const { name, since, handledUpTo, holdUntil } = use;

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
      { kind: 'operation', trigger: 'schedule', key: at, at: latestOf(at, notBefore), request, reason },
    ];
  }
  const byTheRules = (boundary: Boundary) =>
    task(boundary, `The schedule ${name} ${boundary.power === 'on' ? 'starts' : 'stops'} it.`);

  function owed(last: Boundary): ScheduledTask[] {
    if (holdUntil)
      return task(last, `Its hold ends, and the schedule ${name} has it ${last.power}.`, holdUntil);
    if (isAfter(last.at, handledUpTo)) return byTheRules(last);
    const strays = machinesFor(last).some(({ power }) => power !== last.power && power !== 'unknown');
    const isCorrected = strays && isAfter(last.at, since) && schedule && enforces(schedule);
    return isCorrected ? task(last, `The schedule ${name} is enforced, and has it ${last.power}.`) : [];
  }

  const from = latestOf(now, holdUntil);
  const last = lastBoundary(schedule, from);
  return [...(last ? owed(last) : []), ...nextOfEachKind(schedule, from).flatMap(byTheRules)];
}

function nextOfEachKind(schedule: Schedule, after: string): Boundary[] {
  const kinds =
    Number(schedule.rules.some(({ start }) => start)) + Number(schedule.rules.some(({ stop }) => stop));
  const next = new Map<Boundary['power'], Boundary>();
  let looked = 0;
  for (const boundary of boundariesAfter(schedule, after)) {
    if (!next.has(boundary.power)) next.set(boundary.power, boundary);
    if (next.size === kinds || ++looked === MOST_BOUNDARIES_AHEAD) break;
  }
  return [...next.values()];
}

/** Enforcing a schedule that only stops would mean that nobody could ever start a machine. */
function enforces({ enforce, rules }: Schedule): boolean {
  return enforce && rules.some(({ start }) => start) && rules.some(({ stop }) => stop);
}

/** A schedule that is newly attached waits for its next boundary. */
export function attachedNow(name: string, now: string): ScheduleUse {
  return { name, since: now, handledUpTo: now };
}
