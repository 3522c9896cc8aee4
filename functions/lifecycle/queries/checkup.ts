// Finds the first thing that stands between the functions and an endpoint.
import { type CheckName, type EndpointCheck, type Finding, PlatformCheck } from '../../../model/checkup.ts';
import { Refusal } from '../../../model/problem.ts';
import { checkRecords } from '../endpoints/finding.ts';
import { requireEndpoint } from '../import/discover.ts';
import { TryLater } from '../ports/adapter.ts';
import type { Probe } from '../ports/checkup.ts';
import { connectTo, type Services } from '../services.ts';

const needsPlacement: CheckName[] = ['placement', 'rights'];

export async function checkEndpoint(
  services: Services,
  name: string,
  given?: string,
): Promise<EndpointCheck> {
  const endpoint = requireEndpoint(services, name);
  const placement = given ?? endpoint.placement ?? '';
  const probes = connectTo(services, endpoint, placement).checkup();

  const checks: Finding[] = [];
  const failure = () => checks.find(({ status }) => status === 'failed');
  function whySkipped(check: CheckName): string | undefined {
    const failed = failure();
    if (failed) return `The ${failed.name} check has to pass first.`;
    return !placement && needsPlacement.includes(check)
      ? 'The endpoint has no default placement. Name one.'
      : undefined;
  }
  for (const check of PlatformCheck.options) {
    const detail = whySkipped(check);
    checks.push(detail ? { name: check, status: 'skipped', detail } : await attempt(check, probes[check]));
  }
  const isUp = checks.some((check) => check.name === 'login' && check.status === 'passed');
  checks.push(await checkRecords(services, endpoint, isUp));
  return { endpoint: name, ok: !failure(), checks };
}

async function attempt(name: CheckName, probe: Probe): Promise<Finding> {
  try {
    return { name, status: 'passed', detail: await probe.run() };
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof TryLater)) throw error;
    const remedy =
      error instanceof TryLater
        ? 'Check that url is the platform’s own address and that the platform is up, and try again.'
        : probe.remedy;
    return { name, status: 'failed', detail: error.message, remedy };
  }
}
