import { type Endpoint, leasePolicyOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { invalidInput } from '../../../model/problem.ts';
import { type DeploymentSpec, sourceOf } from '../../../model/spec.ts';
import { suggest } from '../../../model/wording.ts';
import { digest } from '../../rules/digest.ts';
import { firstLease } from '../../rules/leases/terms.ts';
import { wantOrder } from '../../rules/order/entries.ts';
import { blankRecord, revised } from '../../rules/revise.ts';
import { attachedNow } from '../../rules/schedules/schedule.ts';
import { requireSchedule } from '../automation/schedules.ts';
import { findEndpoint, type Services } from '../services.ts';
import {
  checkMayMakeFreely,
  checkMayPlace,
  checkMayUse,
  chooseTeam,
  visibleEndpoints,
} from '../teams/membership.ts';
import type { Order } from '../offerings/order.ts';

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
  order?: Order,
): Promise<DeploymentRecord> {
  const team = chooseTeam(services, spec.team);
  if (!order) checkMayMakeFreely(services, team);
  const { endpoint: name = '' } = spec;
  const endpoint = findEndpoint(services, name);
  if (!endpoint) throw invalidInput({ path: 'endpoint', message: noSuchEndpoint(services, name) });
  checkMayUse(services, team, endpoint.name);
  const placement = placementOn(endpoint, spec.placement);
  checkMayPlace(services, team, placement);
  // An administrator wrote the offering's lease.
  const isGranted = services.rights.isAdmin || (order !== undefined && order.asked.spec.lease === undefined);
  const now = services.clock.now();
  const schedule = spec.schedule && (await requireSchedule(services, spec.schedule, 'schedule'));
  const blank: DeploymentRecord = {
    ...blankRecord(),
    kind: 'deployment',
    name: spec.name,
    id: digest('deployment', provisionId),
    endpoint: endpoint.name,
    platform: endpoint.platform,
    placement,
    team,
    owner,
    createdAt: now,
    provisionId,
    offering: order?.version,
    adapterState: {},
    listsMachines: !sourceOf(spec),
    whole: false,
  };
  return revised(wantOrder(blank, spec.machines ?? []), {
    desired: {
      tags: spec.tags ?? {},
      protected: spec.protected ?? false,
      waitFor: spec.waitFor,
      lease: firstLease(spec.lease, leasePolicyOf(services.config, team), now, isGranted),
      schedule: schedule ? attachedNow(schedule.name, now) : undefined,
    },
    automation: { reviewAt: now },
  });
}
