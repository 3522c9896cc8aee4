// What a caller may do. A role in a team always includes seeing that team's records.
import { type Config, teamNames, teamOf } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import { EVERYONE, Role } from '../../../model/teams.ts';

export interface Rights {
  name: string;
  isAdmin: boolean;
  /** By team. A team in which the caller has no role is left out. */
  roles: Map<string, Role[]>;
  /** Even in a team that has been taken out of the configuration. */
  operatesEveryTeam?: boolean;
}

/** For Tenure's own work, and for the Step Functions console, which only IAM guards. */
export const SERVICE_RIGHTS: Rights = {
  name: 'tenure',
  isAdmin: false,
  roles: new Map(),
  operatesEveryTeam: true,
};

/** An assumed role's ARN ends in a name that changes between logins, and leaves out the role's path. */
export function principalOf(arn: string): string {
  return arn
    .replace(/^arn:([\w-]+):sts::(\d+):assumed-role\/([^/]+)\/.*$/, 'arn:$1:iam::$2:role/$3')
    .replace(/^(arn:[\w-]+:iam::\d+:role\/).*\//, '$1');
}

export function rightsOf({ name, groups }: { name: string; groups: string[] }, config: Config): Rights {
  const isAmong = (members: string[]) =>
    members.some((member) => member === EVERYONE || groups.includes(principalOf(member)));
  const isAdmin = isAmong(config.admins);
  return { name, isAdmin, roles: rolesOf(config, isAdmin, isAmong) };
}

export function rolesOf(
  config: Config,
  isAdmin: boolean,
  isAmong: (members: string[]) => boolean,
): Rights['roles'] {
  const has = (role: Role, team: string) =>
    isAdmin ||
    (config.teams
      ? isAmong(teamOf(config, team)[`${role}s`])
      : role === 'operator' && isAmong(config.operators));
  const all = teamNames(config).map(
    (team) => [team, Role.options.filter((role) => has(role, team))] as const,
  );
  return new Map(all.filter(([, roles]) => roles.length > 0));
}

export function may(rights: Rights, role: Role, team: string): boolean {
  if (rights.isAdmin || (rights.operatesEveryTeam && role !== 'approver')) return true;
  const roles = rights.roles.get(team);
  return role === 'viewer' ? roles !== undefined : (roles?.includes(role) ?? false);
}

export function seesEveryTeam({ isAdmin, operatesEveryTeam = false }: Rights): boolean {
  return isAdmin || operatesEveryTeam;
}

/** What is no one team's, such as a shared schedule or a pause, is shown to everyone who has a role. */
export function hasAnyRole(rights: Rights): boolean {
  return seesEveryTeam(rights) || rights.roles.size > 0;
}

export function checkRole(rights: Rights, role: Role, team: string): void {
  if (may(rights, role, team)) return;
  throw new Refusal(
    'forbidden',
    `This needs one of the ${role}s of the team ${team}, and ${rights.name} is not among them.`,
  );
}
