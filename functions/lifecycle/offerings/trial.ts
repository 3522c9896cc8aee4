// Checks an offering at its defaults, so that its mistakes reach the administrator and not the developers.
import type { Endpoint } from '../../../model/config.ts';
import { absent } from '../../../model/observation.ts';
import type { Offering, OfferingRecord } from '../../../model/offering.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import {
  checkDefinition,
  refuseUnlessStandIn,
  usualInputsOf,
  usualSpecOf,
} from '../../rules/offerings/definition.ts';
import { filledIn, textOf } from '../../rules/offerings/placeholders.ts';
import { declaredSizeOf } from '../../rules/offerings/render.ts';
import { creating } from '../../rules/teams/growth.ts';
import { knownOf } from '../../rules/teams/sizing.ts';
import { sumOf } from '../../rules/teams/usage.ts';
import { noSuchEndpoint, placementOn } from '../admission/new-record.ts';
import { checkSettingsAreTaken } from '../admission/support.ts';
import { type Checked, TryLater } from '../ports/adapter.ts';
import { requireSchedule } from '../automation/schedules.ts';
import { findEndpoint, type Services } from '../services.ts';
import { checkTeamExists } from '../teams/membership.ts';

/** Answers with what the gallery shows of it. */
export async function tryOffering(
  services: Services,
  offering: Offering,
): Promise<Pick<OfferingRecord, 'endpoint' | 'lease' | 'usualSize'>> {
  offering.teams?.forEach((team, index) => checkTeamExists(services, team, `teams[${index}]`));
  checkDefinition(offering);
  const inputs = usualInputsOf(offering);
  const spec = usualSpecOf(offering, `trial-${services.randomId().slice(0, 8)}`);
  const name = textOf(filledIn(offering.spec.endpoint ?? '', inputs));
  const endpoint = findEndpoint(services, name);
  if (!endpoint) throw invalidInput({ path: 'spec.endpoint', message: noSuchEndpoint(services, name) });

  let checked: Checked = {};
  try {
    if (spec) checked = await askPlatform(services, endpoint, spec);
  } catch (error) {
    // A platform that is down, or that turns the account away, says nothing about the offering.
    const isAboutIt =
      error instanceof Refusal && ['invalid-input', 'unsupported'].includes(error.problem.code);
    if (isAboutIt) refuseUnlessStandIn(error, offering);
    else if (!(error instanceof Refusal || error instanceof TryLater)) throw error;
  }
  const parts = spec ? creating(spec, checked) : undefined;
  const told =
    parts && knownOf({ adds: sumOf(parts), unknown: parts.flatMap(({ unknown = [] }) => unknown) });
  return {
    endpoint: endpoint.name,
    lease: spec?.lease === null ? 'never' : spec?.lease?.term,
    usualSize: { ...declaredSizeOf(offering, inputs), ...told },
  };
}

async function askPlatform(services: Services, endpoint: Endpoint, spec: DeploymentSpec): Promise<Checked> {
  const request = { action: 'provision', spec } as const;
  if (spec.schedule) await requireSchedule(services, spec.schedule, 'schedule');
  checkSettingsAreTaken({ platform: endpoint.platform, endpoint: endpoint.name }, request);
  const subject = {
    id: services.randomId(),
    name: spec.name,
    placement: placementOn(endpoint, spec.placement),
    inventory: [],
    adapterState: {},
  };
  return services
    .connect(endpoint, subject)
    .check(request, { isCertain: true, seen: absent, changes: [], needsSize: true });
}
