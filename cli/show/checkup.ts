import { elapsed } from '../../client/wording.ts';
import type { AnyFinding, EndpointCheck, InstallationCheck } from '../../model/checkup.ts';
import { type Colors, plain } from '../terminal.ts';
import type { TrialLine, TrialReport } from '../trial/report.ts';

const outcomes = ['succeeded', 'failed', 'unsupported', 'skipped'] as const;

function mark(colors: Colors, status: string): string {
  if (status === 'passed' || status === 'succeeded') return colors.green('✓');
  return status === 'failed' ? colors.red('✗') : colors.dim('-');
}

export const endpointCheck = (colors: Colors, { endpoint, checks }: EndpointCheck) =>
  findings(colors, endpoint, checks);

export const installationCheck = (colors: Colors, { version, checks }: InstallationCheck) =>
  findings(colors, `Tenure ${plain(version)}`, checks);

export function findings(colors: Colors, heading: string, checks: AnyFinding[]): string {
  const width = Math.max(10, ...checks.map(({ name }) => name.length));
  const lines = checks.flatMap(({ name, status, detail, remedy }) => [
    `  ${mark(colors, status)} ${name.padEnd(width)}  ${plain(detail)}`,
    ...(remedy ? [`    ${colors.yellow('to mend it')}  ${plain(remedy)}`] : []),
  ]);
  return [colors.bold(heading), ...lines].join('\n');
}

export function trialLine(colors: Colors, { action, outcome, seconds, detail }: TrialLine): string {
  const time = seconds === undefined ? '' : ` in ${elapsed(seconds * 1000)}`;
  return `${mark(colors, outcome)} ${action} ${outcome}${time}${detail ? `: ${plain(detail)}` : ''}`;
}

export function trialSummary({ steps, removed, deployment }: TrialReport, file: string): string {
  const counts = outcomes.map((name) => `${steps.filter(({ outcome }) => outcome === name).length} ${name}`);
  const rest = removed
    ? 'Nothing of the trial is left.'
    : `Not all of it was removed. Run: tenure destroy ${deployment}, and then: tenure disk list`;
  return `${counts.join(', ')}. The report is in ${file}.\n${rest}`;
}
