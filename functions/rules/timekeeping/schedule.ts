import type { DeploymentRecord } from '../../../model/records.ts';
import type { Boundary, Schedule } from '../../../model/schedule.ts';
import { statusOf } from '../standing.ts';
import { latestOf } from '../time.ts';
import { lastBoundary, nextBoundary } from './boundaries.ts';
import type { Circumstances, Duty } from './duty.ts';

/** The boundary that is still owed, if there is one, and the one after it. */
export function scheduleDuties(record: DeploymentRecord, { now, schedule }: Circumstances): Duty[] {
  const { schedule: use, lease, observed } = record;
  const machines = observed?.machines ?? [];
  const hasLapsed = lease !== undefined && lease.expiresAt <= now;
  if (!use || !schedule || machines.length === 0 || hasLapsed) return [];
  const { name, since, handledUpTo, holdUntil } = use;

  const duty = ({ at, power }: Boundary, reason: string, notBefore?: string): Duty[] =>
    // What is half built or has expired is stopped with the rest, and never started.
    power === 'on' && statusOf(record) !== 'ready'
      ? []
      : [
          {
            kind: 'operation',
            trigger: 'schedule',
            key: at,
            at: latestOf(at, notBefore),
            request: { action: `power-${power}` },
            reason,
          },
        ];
  const byTheRules = ({ power }: Boundary) =>
    `The schedule ${name} ${power === 'on' ? 'starts' : 'stops'} it.`;

  function owed(last: Boundary): Duty[] {
    if (holdUntil)
      return duty(last, `Its hold ends, and the schedule ${name} has it ${last.power}.`, holdUntil);
    if (last.at > handledUpTo) return duty(last, byTheRules(last));
    const strays = machines.some(({ power }) => power !== last.power && power !== 'unknown');
    const isCorrected = strays && last.at > since && schedule && enforces(schedule);
    return isCorrected ? duty(last, `The schedule ${name} is enforced, and has it ${last.power}.`) : [];
  }

  const from = latestOf(now, holdUntil);
  const [last, next] = [lastBoundary(schedule, from), nextBoundary(schedule, from)];
  return [...(last ? owed(last) : []), ...(next ? duty(next, byTheRules(next)) : [])];
}

/** Enforcing a schedule that only stops would mean that nobody could ever start a machine. */
function enforces({ enforce, rules }: Schedule): boolean {
  return enforce && rules.some(({ start }) => start) && rules.some(({ stop }) => stop);
}

/** A schedule that is newly attached waits for its next boundary. */
export function attachedNow(name: string, now: string): DeploymentRecord['schedule'] {
  return { name, since: now, handledUpTo: now };
}
