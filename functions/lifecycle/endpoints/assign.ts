// An administrator's word on which endpoint reaches a deployment.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { DeploymentPatch } from '../../../model/spec.ts';
import { isInCustody } from '../../rules/inventory/import.ts';
import { addressOf } from '../../rules/inventory/installation.ts';
import { planLine } from '../../rules/plan/lines.ts';
import type { Changed } from '../../rules/settings.ts';
import { noSuchEndpoint } from '../admission/new-record.ts';
import { alreadyManaged, Owners } from '../import/owners.ts';
import { findEndpoint, type Services } from '../services.ts';
import { checkMayUse } from '../teams/membership.ts';
import { collectEndpointNames } from './names.ts';
import { moveTo } from './rename.ts';

export type Assignment = (record: DeploymentRecord) => Changed;

/**
 * Checks that a deployment can be on the endpoint that a patch names, and answers with the edit that says so.
 * From then on, what is absent there counts as gone.
 */
export async function prepareAssignment(
  services: Services,
  record: DeploymentRecord,
  { endpoint: name, team = record.team }: DeploymentPatch,
): Promise<Assignment> {
  if (name === undefined) return (latest) => ({ record: latest, changes: [] });
  const endpoint = findEndpoint(services, name);
  if (!endpoint) throw invalidInput({ path: 'endpoint', message: noSuchEndpoint(services, name) });
  if (endpoint.platform !== record.platform) {
    const message = `${record.name} is on ${record.platform}, and ${name} is an endpoint of ${endpoint.platform}.`;
    throw invalidInput({ path: 'endpoint', message });
  }
  if (name !== record.endpoint) checkMayUse(services, team, name);
  await checkNobodyElseHasIt(services, record, name);

  const address = addressOf(endpoint);
  const note = `Nothing is moved on the platform, and what ${name} does not have then counts as gone.`;
  return (latest) => {
    const { endpoint: from, installation: was } = latest;
    return {
      // The installation's id is learned at the next read.
      record: moveTo(
        latest,
        { endpoint: name, installation: { address, isVouchedFor: true } },
        services.clock.now(),
      ),
      changes: [
        ...(from === name ? [] : [planLine(latest.name, 'endpoint', from, name, { note })]),
        planLine(latest.name, 'address', was?.address, address),
      ],
    };
  };
}

async function checkNobodyElseHasIt(
  services: Services,
  record: DeploymentRecord,
  name: string,
): Promise<void> {
  await collectEndpointNames(services);
  const owners = new Owners(services, name);
  const standsAlone = record.observed.inventory.filter(
    ({ kind, independent }) => kind === 'deployment' || independent,
  );
  for (const item of standsAlone.filter(isInCustody)) {
    const rival = await owners.of(item, record);
    if (rival) throw alreadyManaged(item, rival);
  }
}
