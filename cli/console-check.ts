// The one check that `tenure doctor` makes from this machine, since it is browsers that must reach the console.
import type { InstallationFinding } from '../model/checkup.ts';
import { messageOf } from '../model/problem.ts';

const TIMEOUT_MS = 10_000;

export async function checkConsole(url: string): Promise<InstallationFinding> {
  const failure = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).then(
    (response) => (response.ok ? undefined : `it answered ${response.status}`),
    (error: unknown) => messageOf((error as Error).cause ?? error),
  );
  if (!failure) return { name: 'console', status: 'passed', detail: `${url} opens from this machine.` };
  return {
    name: 'console',
    status: 'failed',
    detail: `${url} does not open from this machine: ${failure}.`,
    remedy:
      'Point the name at the stack’s ConsoleDistributionDomain or ConsoleEndpointDomain output. The certificate in aws.consoleDomain must be in date, and cover that name.',
  };
}
