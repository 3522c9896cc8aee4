// The routes that every type of resource has, and the subscription's own.
import { checkMayDelete } from './blockers.ts';
import { same } from './json.ts';
import { accepted, type Ask, beginWork, checkIdle, GROUP, page, type Route } from './protocol.ts';
import { ArmError } from './refusal.ts';
import { putResource, removeResource } from './resources.ts';
import { location, providers } from './seed.ts';
import { isWithin, nameIn, parentOf, type Resource, typeIn } from './state.ts';
import { DIAGNOSTIC_SETTING, instanceView, resourceView } from './views.ts';

const RESOURCE = `${GROUP}/providers/[^/]+(?:/[^/]+/[^/]+)+`;

const taskNames: Record<string, string> = {
  'microsoft.compute/virtualmachines': 'machine',
  'microsoft.compute/disks': 'disk',
  'microsoft.compute/snapshots': 'snapshot',
};
const taskFor = (verb: string, { type }: Resource) => `${verb}-${taskNames[type] ?? 'resource'}`;

function providerCalled(namespace: string) {
  const found = Object.entries(providers).find(([name]) => same(name, namespace));
  if (found) return { namespace: found[0], ...found[1] };
  throw new ArmError(404, 'InvalidResourceNamespace', `The resource namespace '${namespace}' is invalid.`);
}

/** Compute has so many versions, and its SDK its own, that any is taken for machines, disks and snapshots. */
function checkVersion({ cloud, id, url }: Ask): void {
  const type = typeIn(id);
  const version = url.searchParams.get('api-version') ?? '';
  const { versionsNotServed } = cloud.switches;
  const served = providerCalled(type.split('/')[0] ?? '').versions.filter(
    (each) => !versionsNotServed.includes(each),
  );
  if (taskNames[type.toLowerCase()] ? !versionsNotServed.includes(version) : served.includes(version)) return;
  throw new ArmError(
    400,
    'NoRegisteredProviderFound',
    `No registered resource provider found for location '${location}' and API version '${version}' for type '${type}'. ` +
      `The supported api-versions are '${served.toReversed().join(', ')}'. The supported locations are '${location}'.`,
  );
}

/** Two types that templates often have, and that cannot be read like others. The statuses are not confirmed. */
function checkIsReadable({ id, url }: Ask): void {
  const type = typeIn(id);
  if (same(type, 'Microsoft.KeyVault/vaults/accessPolicies'))
    throw new ArmError(
      405,
      'DisallowedOperation',
      `The operation 'Read' is disallowed on resource type '${type}'.`,
    );
  if (same(type, DIAGNOSTIC_SETTING) && !url.searchParams.get('api-version')?.endsWith('-preview'))
    throw new ArmError(400, 'BadRequest', 'This API version knows only the setting called service.');
}

function get(ask: Ask): Response {
  checkVersion(ask);
  checkIsReadable(ask);
  const resource = ask.cloud.require(ask.id);
  const isExpanded = resource.host && ask.url.searchParams.get('$expand') === 'instanceView';
  return Response.json(
    resourceView(ask.cloud, resource, isExpanded ? { instanceView: instanceView(resource) } : {}),
  );
}

function put(ask: Ask): Response {
  const { cloud, id, body } = ask;
  checkVersion(ask);
  const before = cloud.find(id);
  if (before) checkIdle(cloud, before);
  const resource = putResource(cloud, id, body);
  if (before || !taskNames[resource.type])
    return Response.json(resourceView(cloud, resource), { status: before ? 200 : 201 });

  const undo = (how: string) => how === 'no-effect' && removeResource(cloud, resource);
  const operation = beginWork(cloud, resource, {
    kind: taskFor('create', resource),
    state: 'Creating',
    effect: () => undefined,
    undo,
  });
  return accepted(ask, operation, resource.host ? 201 : 202, resourceView(cloud, resource));
}

function remove(ask: Ask): Response {
  const { cloud, id } = ask;
  checkVersion(ask);
  const resource = cloud.find(id);
  if (!resource) return new Response(null, { status: 204 });
  checkIdle(cloud, resource);
  checkMayDelete(cloud, resource);
  if (!/^microsoft\.(compute|network)\//.test(resource.type)) {
    removeResource(cloud, resource);
    return new Response(null, { status: 200 });
  }
  const effect = () => {
    checkMayDelete(cloud, resource);
    removeResource(cloud, resource);
  };
  return accepted(
    ask,
    beginWork(cloud, resource, { kind: taskFor('delete', resource), state: 'Deleting', effect }),
  );
}

function listGroup(ask: Ask): Response {
  const { cloud } = ask;
  const listed = cloud
    .all()
    .filter(
      ({ id, createdAt }) =>
        isWithin(id, ask.id) && !parentOf(id) && createdAt + cloud.switches.listLagMs <= cloud.world.now,
    );
  return page(
    ask,
    listed.map(({ id, name, createdAt }) => ({
      id: cloud.spell(id),
      name,
      type: typeIn(id),
      ...(ask.url.searchParams.get('$expand') === 'createdTime' && {
        createdTime: new Date(createdAt).toISOString(),
      }),
    })),
  );
}

function showProvider({ id }: Ask): Response {
  const { namespace, types, versions } = providerCalled(nameIn(id));
  return Response.json({
    namespace,
    resourceTypes: types.map((resourceType) => ({ resourceType, apiVersions: versions })),
  });
}

function listActivity(ask: Ask): Response {
  const { cloud, url } = ask;
  const [, since = '', id = ''] =
    /^eventTimestamp ge '(.+?)' and resourceUri eq '(.+)'$/.exec(url.searchParams.get('$filter') ?? '') ?? [];
  if (!id) throw new ArmError(400, 'BadRequest', 'The filter is not supported.');
  const latest = cloud.world.now - cloud.switches.activityLogLagMs;
  const entries = cloud.activity.filter(
    ({ at, resourceId }) => same(resourceId, id) && at >= Date.parse(since) && at <= latest,
  );
  return page(
    ask,
    entries.map(({ at, resourceId, clientRequestId }) => ({
      eventTimestamp: new Date(at).toISOString(),
      resourceId,
      httpRequest: { clientRequestId },
    })),
  );
}

export const resourceRoutes: Route[] = [
  ['GET', '/providers/[^/]+', showProvider],
  ['GET', '/providers/Microsoft.Insights/eventtypes/management/values', listActivity],
  [
    'GET',
    GROUP,
    ({ cloud, id }) => Response.json({ id: cloud.requireGroup(id), name: nameIn(id), location }),
  ],
  ['GET', `${GROUP}(/resources)`, listGroup],
  ['GET', RESOURCE, get],
  ['PUT', RESOURCE, put],
  ['DELETE', RESOURCE, remove],
];
