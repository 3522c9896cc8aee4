import type { Pause, PauseRequest, PauseScope } from '../../../model/pause.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { hasAnyRole, may } from '../../rules/teams/rights.ts';
import { checkNotPast } from '../../rules/leases/terms.ts';
import { covers, isInForce } from '../../rules/automation/pauses.ts';
import { noSuchEndpoint } from '../admission/new-record.ts';
import { findEndpoint, type Services } from '../services.ts';
import { checkTeamExists } from '../teams/membership.ts';

/** Far more than one grace can span, and still a small item. */
const MOST_REMEMBERED = 300;

/** Those that have ended too. */
export async function listPauses({ store }: Services): Promise<Pause[]> {
  return (await store.pauses.get('all'))?.pauses ?? [];
}

export async function pausesInForce(services: Services): Promise<Pause[]> {
  const now = services.clock.now();
  return (await listPauses(services)).filter(
    (pause) =>
      isInForce(pause, now) &&
      (pause.team ? may(services.rights, 'viewer', pause.team) : hasAnyRole(services.rights)),
  );
}

/** Pausing the same thing again replaces its `until`. */
export async function pause(services: Services, request: PauseRequest, actor: string): Promise<void> {
  const now = services.clock.now();
  checkScope(services, request);
  if (request.until) checkNotPast('until', request.until, now);
  const isSame = (other: PauseScope) => covers(request, other) && covers(other, request);
  await endPauses(services, now, isSame, { ...request, since: now, actor });
  services.log.info('Paused', { ...request, actor });
}

/** Ends the pauses within the scope. What fell due meanwhile is still due, so the next tick catches up. */
export async function resume(services: Services, scope: PauseScope, actor: string): Promise<void> {
  checkScope(services, scope);
  const wider = (await pausesInForce(services)).find(
    (other) => covers(other, scope) && !covers(scope, other),
  );
  if (wider) {
    const what = wider.endpoint ?? wider.team ?? 'everything';
    throw new Refusal(
      'wrong-state',
      `${wider.actor} has paused ${what}, which includes this. Resume that instead.`,
    );
  }
  await endPauses(services, services.clock.now(), (other) => covers(scope, other));
  services.log.info('Resumed', { ...scope, actor });
}

async function endPauses({ store }: Services, now: string, ends: (pause: Pause) => boolean, added?: Pause) {
  await store.pauses.replace('all', ({ pauses } = { pauses: [] }) => {
    const all = pauses.map((each) => (isInForce(each, now) && ends(each) ? { ...each, until: now } : each));
    const ended = all.filter((each) => !isInForce(each, now)).slice(-MOST_REMEMBERED);
    return { pauses: [...ended, ...all.filter((each) => isInForce(each, now)), ...(added ? [added] : [])] };
  });
}

/** A misspelt name would pause nothing, and look as if it had. */
function checkScope(services: Services, { endpoint, team }: PauseScope): void {
  if (endpoint && !findEndpoint(services, endpoint))
    throw invalidInput({ path: 'endpoint', message: noSuchEndpoint(services, endpoint) });
  if (team) checkTeamExists(services, team);
}
