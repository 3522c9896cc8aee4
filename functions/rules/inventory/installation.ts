// An endpoint's name and address can change, and several endpoints can reach one installation.
import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Installation } from '../../../model/installation.ts';
import type { Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { deletionKey } from '../goals/change.ts';
import { coveredBy, isOpen } from '../operations/calls.ts';

/** No endpoint is known to reach a record's installation. Waiting does not mend that, and a person has to. */
export class OutOfReach extends Refusal {
  constructor(detail: string, params: { deployment: string; endpoint?: string }) {
    super('endpoint-misconfigured', detail, { remedy: { kind: 'set-endpoint', params } });
  }
}

export function addressOf(endpoint: Endpoint): string {
  const { origin, pathname } = new URL(endpoint.url);
  const scope = [
    'org' in endpoint && endpoint.org,
    'tenant' in endpoint && endpoint.tenant,
    'subscription' in endpoint && endpoint.subscription,
  ].filter(Boolean);
  const url = origin + pathname.replace(/\/+$/, '');
  return scope.length > 0 ? `${url} (${scope.join(', ').toLowerCase()})` : url;
}

/** Only ids can show that. Two addresses may be aliases. */
export function areApart(one: Partial<Installation>, other: Partial<Installation>): boolean {
  return one.id !== undefined && other.id !== undefined && one.id !== other.id;
}

export function showsAnything({ exists, looseDisks }: Observation): boolean {
  return exists || looseDisks.length > 0;
}

/** Nothing of it is on any installation, or can be. */
export function isUnplaced({ observed, work }: DeploymentRecord): boolean {
  return observed.inventory.length + observed.duplicates.length === 0 && !work.calls.some(isOpen);
}

/** What needs no more proof of being gone than that it does not show. */
export function idsGoneIfAbsent({ installation, observed, work }: DeploymentRecord): string[] {
  const [deleted, earlier] = [coveredBy(work.calls), new Set(observed.latest?.takenAsGone)];
  return observed.inventory
    .filter(
      (item) =>
        installation?.isVouchedFor ?? (deleted.has(deletionKey(item)) || earlier.has(item.platformId)),
    )
    .map(({ platformId }) => platformId);
}

export function endpointIsGone({ name, platform, endpoint }: DeploymentRecord): OutOfReach {
  return new OutOfReach(
    `${name} is on the ${platform} endpoint "${endpoint}", which is not in the configuration, and no other is known ` +
      'to reach it with the same account. Restore that endpoint.',
    { deployment: name },
  );
}

export function notSeenThere(
  { name }: DeploymentRecord,
  endpoint: Endpoint,
  before: string | undefined,
): OutOfReach {
  const address = addressOf(endpoint);
  const change =
    before === address
      ? `another installation now answers at ${address}`
      : `${endpoint.name} now points to ${address}, and it was last seen ${before ? `at ${before}` : 'with other settings'}`;
  return new OutOfReach(
    `Tenure cannot tell whether ${name} still exists: ${change}. Point an endpoint to where it is.`,
    { deployment: name, endpoint: endpoint.name },
  );
}
