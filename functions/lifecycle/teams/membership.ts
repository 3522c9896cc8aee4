// Which team something new belongs to, and what a team may use.
import { type Endpoint, teamNames, teamOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OfferingRecord } from '../../../model/offering.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { DEFAULT_TEAM } from '../../../model/teams.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import { checkRole, may } from '../../rules/teams/rights.ts';
import type { Services } from '../services.ts';

export function visibleTeams({ config, rights }: Services): string[] {
  return teamNames(config).filter((team) => may(rights, 'viewer', team));
}

export function checkTeamExists(services: Services, team: string, path = 'team'): void {
  if (teamNames(services.config).includes(team)) return;
  const message = `There is no team "${team}". ${suggest(team, visibleTeams(services))}`;
  throw invalidInput({ path, message });
}

/** The team that was asked for or, with none, the only one for which the caller may act. */
export function chooseTeam(services: Services, asked: string | undefined): string {
  const { rights } = services;
  if (asked !== undefined) {
    checkTeamExists(services, asked);
    checkRole(rights, 'operator', asked);
    return asked;
  }
  const teams = visibleTeams(services).filter((team) => may(rights, 'operator', team));
  const [only, another] = teams;
  if (!only)
    throw new Refusal(
      'forbidden',
      services.config.teams
        ? `This needs an operator, and ${rights.name} is not an operator in any team.`
        : `This needs an operator, and ${rights.name} is not among the configuration’s operators.`,
    );
  if (teams.includes(DEFAULT_TEAM)) return DEFAULT_TEAM;
  if (another) throw invalidInput({ path: 'team', message: `Required: one of ${listOf(teams)}.` });
  return only;
}

export function endpointsOf({ config }: Services, team: string): string[] {
  return teamOf(config, team).endpoints ?? config.endpoints.map(({ name }) => name);
}

const forbiddenAt = (path: string, message: string) =>
  new Refusal('forbidden', message, { errors: [{ path, message }] });

export function checkMayUse(services: Services, team: string, endpoint: string): void {
  const allowed = endpointsOf(services, team);
  if (allowed.includes(endpoint)) return;
  const others = allowed.length > 0 ? ` It may use ${listOf(allowed)}.` : '';
  throw forbiddenAt('endpoint', `The team ${team} may not use the endpoint ${endpoint}.${others}`);
}

export function checkMayPlace({ config }: Services, team: string, placement: string): void {
  const { placements } = teamOf(config, team);
  if (!placements || placements.includes(placement)) return;
  const others = placements.length > 0 ? ` It may use ${listOf(placements)}.` : '';
  throw forbiddenAt('placement', `The team ${team} may not use the placement "${placement}".${others}`);
}

/** For machines that come from no offering. */
export function checkMayMakeFreely({ config }: Services, team: string): void {
  if (teamOf(config, team).offeringsOnly)
    throw new Refusal(
      'forbidden',
      `The team ${team} gets its machines only from offerings. Ask for one of those.`,
    );
}

export function checkIsPublishedTo(team: string, { name, teams, isDeleted }: OfferingRecord): void {
  if (isDeleted === true || (teams && !teams.includes(team)))
    throw new Refusal('forbidden', `The offering ${name} is not published to the team ${team}.`);
}

/** A team that is held to offerings gets by a move only what it could have asked for itself. */
export async function checkMayTakeOver(
  services: Services,
  team: string,
  { offering }: DeploymentRecord,
): Promise<void> {
  if (services.rights.isAdmin || !teamOf(services.config, team).offeringsOnly) return;
  const latest = offering && (await services.store.offerings.get(offering.name));
  if (latest) checkIsPublishedTo(team, latest);
  else checkMayMakeFreely(services, team);
}

/** Whoever can edit a schedule stops and starts the machines that follow it. */
export async function checkMayFollow({ store }: Services, team: string, schedule?: string): Promise<void> {
  const owner = schedule && (await store.schedules.get(schedule))?.team;
  if (!owner || owner === team) return;
  const message = `${schedule} is another team’s. A deployment of ${team} needs one of that team’s, a shared one, or none.`;
  throw invalidInput({ path: 'schedule', message });
}

export function visibleEndpoints(services: Services): Endpoint[] {
  const { config, rights } = services;
  const usable = new Set(visibleTeams(services).flatMap((team) => endpointsOf(services, team)));
  return config.endpoints.filter(
    ({ name }) => rights.isAdmin || rights.operatesEveryTeam === true || usable.has(name),
  );
}
