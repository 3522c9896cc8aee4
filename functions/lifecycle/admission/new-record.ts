import { type Endpoint, leasePolicyOf } from '../../../model/config.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { type DeploymentSpec, sourceOf } from '../../../model/spec.ts';
import { suggest } from '../../../model/wording.ts';
import { emptyRecord } from '../../rules/inventory/custody.ts';
import { digest } from '../../rules/digest.ts';
import { firstLease } from '../../rules/leases/terms.ts';
import { attachedNow } from '../../rules/schedules/schedule.ts';
import { requireSchedule } from '../automation/schedules.ts';
import { findEndpoint, type Services } from '../services.ts';
import { checkMayUse, chooseTeam, visibleEndpoints } from '../teams/membership.ts';

export function noSuchEndpoint(services: Services, name: string): string {
  return `There is no endpoint "${name.slice(0, 80)}". ${suggest(
    name,
    visibleEndpoints(services).map((endpoint) => endpoint.name),
  )}`;
}

export function placementOn(endpoint: Endpoint, given: string | undefined): string {
  const placement = given ?? endpoint.placement;
  if (placement) return placement;
  throw invalidInput({
    path: 'placement',
    message: `Required, since the endpoint ${endpoint.name} has no default.`,
  });
}

/** The record that a provision starts. */
export async function newRecord(
  services: Services,
  spec: DeploymentSpec,
  owner: string,
  provisionId: string,
): Promise<DeploymentRecord> {
  const team = chooseTeam(services, spec.team);
  const endpoint = findEndpoint(services, spec.endpoint);
  if (!endpoint) throw invalidInput({ path: 'endpoint', message: noSuchEndpoint(services, spec.endpoint) });
  checkMayUse(services, team, endpoint.name);
  const now = services.clock.now();
  const schedule = spec.schedule && (await requireSchedule(services, spec.schedule, 'schedule'));
  return {
    ...emptyRecord(),
    name: spec.name,
    id: digest('deployment', provisionId),
    endpoint: endpoint.name,
    platform: endpoint.platform,
    placement: placementOn(endpoint, spec.placement),
    team,
    owner,
    tags: spec.tags ?? {},
    protected: spec.protected ?? false,
    waitFor: spec.waitFor,
    lease: firstLease(spec.lease, leasePolicyOf(services.config, team), now, services.rights.isAdmin),
    schedule: schedule ? attachedNow(schedule.name, now) : undefined,
    reviewAt: now,
    createdAt: now,
    provisionId,
    note: {},
    listsMachines: !sourceOf(spec),
    whole: false,
  };
}
