import type { Pause, PauseRequest, PauseScope, ResumeRequest } from '../../../model/pause.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { timeText } from '../../../model/wording.ts';
import { hasAnyRole, may } from '../../rules/teams/rights.ts';
import { checkNotPast } from '../../rules/leases/terms.ts';
import { covers, hasEnded, isBooked, isInForce } from '../../rules/automation/pauses.ts';
import { byTime, isAfter } from '../../rules/time.ts';
import { noSuchEndpoint } from '../admission/new-record.ts';
import { findEndpoint, type Services } from '../services.ts';
import { checkTeamExists } from '../teams/membership.ts';

/** Far more than one grace can span, and still a small item. */
const MOST_REMEMBERED = 300;
const MOST_BOOKED = 100;

/** Those that have ended too. */
export async function listPauses({ store }: Services): Promise<Pause[]> {
  return (await store.pauses.get('all'))?.pauses ?? [];
}

/** Those that are in force or booked, the earliest first. */
export async function standingPauses(services: Services): Promise<Pause[]> {
  const { clock, rights } = services;
  return (await listPauses(services))
    .filter((pause) => !hasEnded(pause, clock.now()))
    .filter(({ team }) => (team ? may(rights, 'viewer', team) : hasAnyRole(rights)))
    .sort((a, b) => byTime(a.since, b.since));
}

/** Asking for the same thing again replaces its `until`. A pause never takes the place of a freeze. */
export async function pause(services: Services, request: PauseRequest, actor: string): Promise<void> {
  const now = services.clock.now();
  const { until, freeze } = request;
  checkScope(services, request);
  if (until) checkNotPast('until', until, now);
  // "From today" is a date, whose first moment has passed.
  const from = request.from && isAfter(request.from, now) ? request.from : undefined;
  if (from && until && !isAfter(until, from))
    throw invalidInput({ path: 'until', message: `Must be later than its start, ${timeText(from)}.` });

  const isReplaced = (other: Pause) =>
    covers(request, other) &&
    covers(other, request) &&
    !other.freeze === !freeze &&
    (from ? other.from === from : isInForce(other, now));
  await endPauses(services, now, isReplaced, { ...request, since: from ?? now, from, actor });
  services.log.info('Paused', { ...request, actor });
}

/** Ends the pauses within the scope. The next tick catches up with what fell due meanwhile. */
export async function resume(services: Services, request: ResumeRequest, actor: string): Promise<void> {
  const now = services.clock.now();
  const { from } = request;
  checkScope(services, request);
  const isMeant = (other: Pause) => (from ? other.from === from : isInForce(other, now));
  const meant = (await standingPauses(services)).filter(isMeant);
  const wider = meant.find((other) => covers(other, request) && !covers(request, other));
  if (wider) {
    const what = wider.endpoint ?? wider.team ?? 'everything';
    throw new Refusal(
      'wrong-state',
      `${wider.actor} has ${wider.freeze ? 'frozen' : 'paused'} ${what}, which includes this. Resume that instead.`,
    );
  }
  if (from && !meant.some((other) => covers(request, other)))
    throw invalidInput({ path: 'from', message: `Nothing is booked to begin at ${timeText(from)}.` });
  await endPauses(services, now, (other) => isMeant(other) && covers(request, other));
  services.log.info('Resumed', { ...request, actor });
}

/** One that is in force ends now, and is remembered. One that is only booked is forgotten. */
async function endPauses({ store }: Services, now: string, ends: (pause: Pause) => boolean, added?: Pause) {
  await store.pauses.replace('all', ({ pauses, cutShort = 0 } = { pauses: [] }) => {
    const all = pauses
      .filter((each) => !(isBooked(each, now) && ends(each)))
      .map((each) => (isInForce(each, now) && ends(each) ? { ...each, until: now } : each));
    if (added?.from && all.filter((each) => isBooked(each, now)).length >= MOST_BOOKED)
      throw new Refusal('queue-full', `${MOST_BOOKED} pauses and freezes are booked, which is the limit.`);
    const ended = all.filter((each) => hasEnded(each, now)).slice(-MOST_REMEMBERED);
    return {
      pauses: [...ended, ...all.filter((each) => !hasEnded(each, now)), ...(added ? [added] : [])],
      cutShort: cutShort + Number(pauses.some((each) => !hasEnded(each, now) && ends(each))),
    };
  });
}

/** A misspelt name would pause nothing, and look as if it had. */
export function checkScope(services: Services, { endpoint, team }: PauseScope, prefix = ''): void {
  if (endpoint && !findEndpoint(services, endpoint))
    throw invalidInput({ path: `${prefix}endpoint`, message: noSuchEndpoint(services, endpoint) });
  if (team) checkTeamExists(services, team, `${prefix}team`);
}
