import { noRole } from '../../client/wording.ts';
import type { Me, TeamView, Usage } from '../../model/teams.ts';
import { type Colors, plain } from '../terminal.ts';
import { facts, paragraphs, table } from './format.ts';

const labels: [keyof Usage, string][] = [
  ['machines', 'Machines'],
  ['cpus', 'CPUs'],
  ['memoryMb', 'Memory (MB)'],
  ['diskGb', 'Disks (GB)'],
];

export function identity(colors: Colors, me: Me): string {
  const { name, isAdmin, teams, version } = me;
  const rows = teams.map((team) => [team.name, team.roles.join(', ')]);
  return paragraphs(
    facts(colors, { Name: name, Administrator: isAdmin ? 'yes' : 'no', Service: `Tenure ${version}` }),
    rows.length > 0 ? table(colors, ['team', 'roles'], rows) : !isAdmin && plain(noRole(me)),
  );
}

export function teamDetails(colors: Colors, team: TeamView): string {
  const { name, endpoints, placements, offeringsOnly, approvals, quota, usage } = team;
  return paragraphs(
    facts(colors, {
      Team: name,
      Endpoints: endpoints.join(', '),
      Placements: placements?.join(', '),
      'Makes deployments': offeringsOnly && 'only from offerings',
      'Needs approval': approvals.join(', ') || 'nothing',
    }),
    table(
      colors,
      ['what', 'used', 'quota'],
      labels.map(([measure, label]) => [label, String(usage[measure]), String(quota[measure] ?? 'none')]),
    ),
  );
}
