// Resources and deployments as answers show them.
import { nicsOf } from './compute.ts';
import { type Fields, isFields, type Json, mapFields, same, textAt } from './json.ts';
import { type Cloud, type Deployment, nameIn, parentOf, type Resource, type Step, typeIn } from './state.ts';

export const DIAGNOSTIC_SETTING = 'microsoft.insights/diagnosticsettings';

function respelled(cloud: Cloud, value: Json): Json {
  if (Array.isArray(value)) return value.map((item) => respelled(cloud, item));
  if (!isFields(value)) return value;
  return mapFields(value, (inner, key) =>
    inner === null
      ? undefined
      : key === 'id' && typeof inner === 'string'
        ? cloud.spell(inner)
        : respelled(cloud, inner),
  );
}

function ownFields(cloud: Cloud, { id, type, guid, managedBy, createdAt }: Resource): Fields {
  if (type === 'microsoft.compute/virtualmachines')
    return { vmId: guid, timeCreated: new Date(createdAt).toISOString() };
  if (type === 'microsoft.compute/snapshots')
    return { uniqueId: guid, timeCreated: new Date(createdAt).toISOString() };
  if (type === 'microsoft.storage/storageaccounts')
    return { creationTime: new Date(createdAt).toISOString() };
  if (type === 'microsoft.compute/disks') {
    const power = managedBy && cloud.find(managedBy)?.host?.power;
    return {
      uniqueId: guid,
      timeCreated: new Date(createdAt).toISOString(),
      diskState: power ? (power === 'deallocated' ? 'Reserved' : 'Attached') : 'Unattached',
    };
  }
  if (!type.startsWith('microsoft.network/') || parentOf(id)) return {};
  const machine = cloud
    .all('microsoft.compute/virtualmachines')
    .find((vm) => nicsOf(vm).some((nic) => same(textAt(nic, 'id'), id)));
  const subnets = cloud.all(`${type}/subnets`).filter((subnet) => same(parentOf(subnet.id) ?? '', id));
  return {
    resourceGuid: guid,
    ...(machine && { virtualMachine: { id: cloud.spell(machine.id) } }),
    ...(subnets.length > 0 && { subnets: subnets.map((subnet) => resourceView(cloud, subnet)) }),
  };
}

export function resourceView(cloud: Cloud, resource: Resource, more: Fields = {}): Fields {
  const { id, name, envelope, properties, state, managedBy } = resource;
  const shown = respelled(cloud, properties) as Fields;
  return {
    ...envelope,
    ...(resource.type === DIAGNOSTIC_SETTING && { location: null, tags: null }),
    id: cloud.spell(id),
    name,
    type: typeIn(id),
    managedBy: managedBy && cloud.spell(managedBy),
    properties: { ...shown, ...ownFields(cloud, resource), provisioningState: state, ...more },
  };
}

export function instanceView({ state, changedAt, host }: Resource): Fields {
  const provisioning = {
    code: `ProvisioningState/${state.toLowerCase()}`,
    level: state === 'Failed' ? 'Error' : 'Info',
    time: changedAt,
  };
  return {
    statuses: [
      provisioning,
      { code: `PowerState/${host?.power ?? ''}`, level: 'Info', displayStatus: `VM ${host?.power ?? ''}` },
    ],
  };
}

/** With what its nested deployments made, and without their own records. */
function madeBy({ steps }: Deployment): string[] {
  return steps
    .filter(({ kind }) => kind === 'Create')
    .flatMap(({ target, nested }) => (nested ? madeBy(nested) : target));
}

export function deploymentView(cloud: Cloud, deployment: Deployment): Fields {
  const { id, tags, mode, state, correlationId, timestamp, parameters, outputs, error } = deployment;
  const made = madeBy(deployment).map((target) => ({ id: cloud.spell(target) }));
  return {
    id,
    name: nameIn(id),
    type: 'Microsoft.Resources/deployments',
    tags,
    properties: {
      ...{
        provisioningState: state,
        mode,
        correlationId,
        timestamp,
        parameters,
        outputs,
        error: error?.body,
      },
      outputResources: state === 'Succeeded' ? made : undefined,
    },
  };
}

/** Such as `PT1M3.5S`. */
function durationOf(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  return `PT${minutes > 0 ? `${minutes}M` : ''}${(ms % 60_000) / 1000}S`;
}

export function stepView(
  cloud: Cloud,
  { id }: Deployment,
  { kind, target, state, error, startedAt, endedAt = cloud.world.now }: Step,
  index: number,
): Fields {
  return {
    id: `${id}/operations/${index}`,
    operationId: `${index}`,
    properties: {
      provisioningOperation: kind,
      provisioningState: state,
      timestamp: new Date(endedAt).toISOString(),
      duration: durationOf(endedAt - startedAt),
      statusCode: error ? 'BadRequest' : 'OK',
      statusMessage: error && { status: 'Failed', error: error.body },
      targetResource: { id: cloud.spell(target), resourceType: typeIn(target), resourceName: nameIn(target) },
    },
  };
}

/** A deployment that succeeds ends with this, even if it has no outputs. It has no target. */
export function lastStepView({ id, steps }: Deployment): Fields {
  const properties = {
    provisioningOperation: 'EvaluateDeploymentOutput',
    provisioningState: 'Succeeded',
    statusCode: 'OK',
    statusMessage: null,
  };
  return { id: `${id}/operations/${steps.length}`, operationId: `${steps.length}`, properties };
}
