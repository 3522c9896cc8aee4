import type { Platform } from '../platform.ts';
import type { World } from '../world.ts';
import { resourceRoutes } from './any-resource.ts';
import { Identity } from './auth.ts';
import { deploymentRoutes } from './deployments.ts';
import { type Fields, isFields } from './json.ts';
import { Limits } from './limits.ts';
import { machineRoutes } from './machines.ts';
import { actFromOutside, inventoryOf } from './outside.ts';
import { operationRoutes } from './protocol.ts';
import { ArmError } from './refusal.ts';
import { putResource } from './resources.ts';
import { application, location, sharedNetwork, subscription, subscriptionId, tenant } from './seed.ts';
import { Cloud, isWithin, nameIn } from './state.ts';

const routes = [...operationRoutes, ...deploymentRoutes, ...machineRoutes, ...resourceRoutes].map(
  ([method, pattern, answer]) => ({
    method,
    pattern: new RegExp(`^${subscription}${pattern}$`, 'i'),
    answer,
  }),
);

export function azure(world: World, installation: string): Platform {
  const cloud = new Cloud(world);
  const [identity, limits] = [new Identity(cloud, installation), new Limits(cloud)];
  putResource(cloud, sharedNetwork.id, { location, properties: sharedNetwork.properties }).createdAt = 0;

  async function manage(request: Request, url: URL): Promise<Response> {
    identity.check(request.headers.get('authorization'));
    const path = url.pathname
      .split('/')
      .map((segment) => decodeURIComponent(segment).replaceAll('/', '%2F'))
      .join('/');
    if (!url.searchParams.has('api-version'))
      throw new ArmError(
        400,
        'MissingApiVersionParameter',
        'The api-version query parameter is required for all requests.',
      );
    if (!isWithin(path, subscription) || cloud.switches.subscriptionLost)
      throw new ArmError(404, 'SubscriptionNotFound', 'The subscription could not be found.');
    const remaining = limits.charge(request.method, path);
    const response = await answerOrRefuse(async () =>
      dispatch(cloud, request, url, path, await bodyOf(request)),
    );
    response.headers.set(...remaining);
    return response;
  }

  return {
    name: 'azure',
    endpoint: { platform: 'azure', tenant, subscription: subscriptionId, placement: 'Sandbox' },
    moreAddresses: ['loginUrl'],
    credentials: application,
    answer(request) {
      const url = new URL(request.url);
      return /^\/subscriptions\//i.test(url.pathname)
        ? answerOrRefuse(() => manage(request, url))
        : identity.routes.fetch(request);
    },
    inventory: () => inventoryOf(cloud),
    outside: (act) => actFromOutside(cloud, act),
  };
}

async function answerOrRefuse(answer: () => Promise<Response>): Promise<Response> {
  try {
    return await answer();
  } catch (error) {
    if (!(error instanceof ArmError)) throw error;
    return Response.json({ error: error.body }, { status: error.status, headers: error.headers });
  }
}

function dispatch(
  cloud: Cloud,
  { method, headers }: Request,
  url: URL,
  path: string,
  body: Fields,
): Response {
  const route = routes.find((candidate) => candidate.method === method && candidate.pattern.test(path));
  if (!route) throw new ArmError(400, 'InvalidRequestUri', `No route serves ${method} ${path}.`);
  const id = path.slice(0, path.length - (route.pattern.exec(path)?.[1]?.length ?? 0));
  if (/\/resourceGroups\//i.test(id)) cloud.requireGroup(id);
  if (cloud.switches.forbidden.includes(nameIn(id).toLowerCase()))
    throw new ArmError(
      403,
      'AuthorizationFailed',
      `The client does not have authorization to perform this action over scope '${id}'.`,
    );

  const response = route.answer({ cloud, url, id, body });
  const clientRequestId = headers.get('x-ms-client-request-id') ?? '';
  if (method !== 'GET') cloud.activity.push({ at: cloud.world.now, resourceId: id, clientRequestId });
  return response;
}

async function bodyOf(request: Request): Promise<Fields> {
  const text = await request.text();
  if (!text) return {};
  if (!request.headers.get('content-type')?.includes('application/json'))
    throw new ArmError(415, 'UnsupportedMediaType', "Only 'application/json' is supported.");
  const body: unknown = await new Response(text).json().catch(() => undefined);
  if (isFields(body)) return body;
  throw new ArmError(
    400,
    'InvalidRequestContent',
    'The request content was invalid and could not be deserialized.',
  );
}
