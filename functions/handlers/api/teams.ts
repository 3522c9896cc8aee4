import { leasePolicyOf, teamOf } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Me, TeamView } from '../../../model/teams.ts';
import { teamUsage } from '../../lifecycle/teams/quotas.ts';
import { endpointsOf, visibleTeams } from '../../lifecycle/teams/membership.ts';
import { VERSION } from '../version.ts';
import { whyNoRole } from './caller.ts';
import { ok, route } from './route.ts';

const me = route({
  method: 'GET',
  path: '/me',
  id: 'getMe',
  summary: 'Show the caller’s roles',
  description: 'The answer also has the time by the service’s clock, which is the one that leases end by.',
  gives: 'Me',
  answer({ caller, services }) {
    const { name, principal, isAdmin, roles, groups } = caller;
    const teams = [...roles].map(([team, held]) => ({ name: team, roles: held }));
    const now = services.clock.now();
    return ok({
      name,
      principal,
      isAdmin,
      teams,
      groups,
      whyNoRole: whyNoRole(caller),
      version: VERSION,
      now,
    } satisfies Me);
  },
});

const show = route({
  method: 'GET',
  path: '/teams/{name}',
  id: 'getTeam',
  summary: 'Show a team’s quota and usage',
  description: 'Usage includes what the team’s open requests will add.',
  gives: 'Team',
  async answer(request) {
    const { services } = request;
    const name = request.param('name');
    if (!visibleTeams(services).includes(name))
      throw new Refusal('not-found', `There is no team "${name.slice(0, 80)}".`);
    const { approvals, quota, placements, offeringsOnly } = teamOf(services.config, name);
    const usage = await teamUsage(services, name);
    const defaultLease = leasePolicyOf(services.config, name).default;
    return ok({
      name,
      endpoints: endpointsOf(services, name),
      placements,
      offeringsOnly,
      approvals,
      defaultLease,
      quota,
      usage,
    } satisfies TeamView);
  },
});

export const teamRoutes = [me, show];
