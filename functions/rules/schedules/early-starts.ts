// How long before a schedule's start its machines have to be started, for all of them to be on by then.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { secondsIn } from '../../../model/duration.ts';
import type { Lead } from '../../../model/records/automation.ts';
import type { OperationHeader, Outcome, Run } from '../../../model/records/operation.ts';
import { revised } from '../revise.ts';
import { statusOf } from '../status/status.ts';
import { addSeconds, byTime, earliestOf, HOUR, MINUTE, secondsBetween } from '../time.ts';

export const LONGEST_LEAD_SECONDS = 6 * HOUR;

const TIMINGS_KEPT = 3;
/** For a deployment on an endpoint where nothing has been started or stopped yet. */
const GUESSED_SECONDS = MINUTE;
/** A slot is held a little longer than its operation runs, and no two mornings are the same. */
const MARGIN = 1.08;
/** A new lead has every user of the schedule reviewed, which a change smaller than this is not worth. */
const NEGLIGIBLE_SHARE = 0.02;

/** Notes how long a start or a stop of the whole deployment took, with its order, its delays and the polling. */
export function withPowerTimed(
  record: DeploymentRecord,
  { action, trigger }: OperationHeader,
  { endedAt, error }: Outcome,
  run?: Run,
): DeploymentRecord {
  if (error || !run?.begunAt || (action !== 'power-on' && action !== 'power-off')) return record;
  const to = action === 'power-on' ? 'on' : 'off';
  const { machines = [] } = run.first ?? {};
  const changed = machines.filter(({ power }) => power !== to).length;
  // A person's change of some machines says little of a morning.
  if (changed === 0 || (trigger !== 'schedule' && changed < machines.length)) return record;
  const { powerSeconds } = record.automation;
  const seconds = Math.round(10 * secondsBetween(run.begunAt, endedAt)) / 10;
  const timings = [...(powerSeconds?.[to] ?? []), Math.max(0, seconds)].slice(-TIMINGS_KEPT);
  return revised(record, { automation: { powerSeconds: { ...powerSeconds, [to]: timings } } });
}

/** One deployment that a schedule will start. */
export interface Start {
  schedule: string;
  endpoint: string;
  at: string;
  /** How long it has usually taken to start, and to stop. */
  on?: number;
  off?: number;
  /** The sum of its machines' start delays. */
  delays: number;
}

/** The lower median, so that a start that once stuck changes nothing. */
const usual = (timings: number[] = []) =>
  timings.toSorted((a, b) => a - b)[Math.floor((timings.length - 1) / 2)];
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

export function startOf(record: DeploymentRecord, schedule: string, at: string): Start | undefined {
  const { desired, endpoint, automation } = record;
  if (desired.schedule?.name !== schedule || desired.management !== 'full' || statusOf(record) !== 'ready')
    return undefined;
  const { on, off } = automation.powerSeconds ?? {};
  const delays = sum((desired.order ?? []).map(({ startDelay = '0m' }) => secondsIn(startDelay)));
  return { schedule, endpoint, at, on: usual(on), off: usual(off), delays };
}

/**
 * The starts on an endpoint share its slots. They are laid out backwards from the latest, so that those due at
 * 07:00 begin earlier where those due at 07:15 need the slots before 07:00.
 */
export function leadsOn(endpoint: string, slots: number, starts: Start[]): Lead[] {
  const usualStart = usual(starts.flatMap(({ on }) => on ?? []));
  const secondsOf = ({ on, off, delays }: Start) => on ?? (off ?? usualStart ?? GUESSED_SECONDS) + delays;
  let slotsTakenFrom: string | undefined;

  return [...new Set(starts.map(({ at }) => at))]
    .sort((a, b) => byTime(b, a))
    .flatMap((at) => {
      const together = starts.filter((start) => start.at === at);
      const times = together.map(secondsOf);
      const longest = times.reduce((a, b) => Math.max(a, b));
      // The slowest may be the last to get a slot.
      const needed = MARGIN * (times.length <= slots ? longest : (sum(times) - longest) / slots + longest);
      slotsTakenFrom = addSeconds(earliestOf(at, slotsTakenFrom), -needed);
      // The tick that begins it may be up to a minute late.
      const minutes = Math.ceil(secondsBetween(slotsTakenFrom, at) / MINUTE) + 1;
      const seconds = Math.min(minutes * MINUTE, LONGEST_LEAD_SECONDS);
      return [...new Set(together.map(({ schedule }) => schedule))].map((schedule) => ({
        schedule,
        endpoint,
        seconds,
      }));
    });
}

export function leadFor(leads: Lead[], schedule: string, endpoint: string): Lead | undefined {
  return leads.find((lead) => lead.schedule === schedule && lead.endpoint === endpoint);
}

/** The earlier lead itself, where that will still do. */
export function steadied(lead: Lead, earlier: Lead[]): Lead {
  const before = leadFor(earlier, lead.schedule, lead.endpoint);
  return before && Math.abs(before.seconds - lead.seconds) <= NEGLIGIBLE_SHARE * lead.seconds ? before : lead;
}
