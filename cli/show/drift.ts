import type { Deployment } from '../../model/api.ts';
import { withCommand } from '../../model/commands.ts';
import { type Colors, plain } from '../terminal.ts';
import { moment, paragraphs, table, withMoments } from './format.ts';

type Drifted = Pick<Deployment, 'name' | 'drift'>;

export function driftLines(deployments: Drifted[]) {
  const rows = deployments.flatMap(({ name, drift }) =>
    drift.map(({ machine, field, wanted, actual }) => [name, machine, field, wanted, actual]),
  );
  return { headings: ['drift', 'machine', 'field', 'wanted', 'actual'], rows };
}

export function driftTable(colors: Colors, deployments: Drifted[]): string | false {
  const { headings, rows } = driftLines(deployments);
  return rows.length > 0 && table(colors, headings, rows);
}

export function strangerTable(colors: Colors, deployments: Deployment[]): string | false {
  const rows = deployments.flatMap(({ name: deployment, strangers }) =>
    strangers.map(({ kind, name, machine, platformId }) => [deployment, kind, name, machine, platformId]),
  );
  return (
    rows.length > 0 &&
    paragraphs(
      table(colors, ['someone else’s', 'kind', 'name', 'on machine', 'platform id'], rows),
      'No lease destroys a deployment that holds one. Adopt it with: tenure drift accept NAME --adopt ITS-NAME',
    )
  );
}

export function staleness({ stale }: Deployment): string | undefined {
  return stale
    ? `Not readable since ${moment(stale.since)}. ${withCommand(withMoments(stale.reason), stale.remedy)}`
    : undefined;
}

export function driftReport(colors: Colors, deployments: Deployment[]): string {
  const drift = driftTable(colors, deployments);
  const stale = deployments.flatMap((deployment) =>
    deployment.stale ? plain(`${deployment.name}: ${staleness(deployment) ?? ''}`) : [],
  );
  return paragraphs(
    drift
      ? `${drift}\n\nSettle it with: tenure drift accept NAME, or tenure drift repair NAME\nFor one line, add: --line MACHINE:FIELD`
      : 'No drift is known.',
    strangerTable(colors, deployments),
    stale.join('\n'),
  );
}
