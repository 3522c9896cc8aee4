// What every route shares: the request as it is read, pages, and long-running operations.
import type { Fields, Json } from './json.ts';
import { ArmError, refusalOf } from './refusal.ts';
import { location, subscription } from './seed.ts';
import type { Cloud, Operation, Resource } from './state.ts';

export interface Ask {
  cloud: Cloud;
  url: URL;
  /** The path, without what the route's pattern has in brackets at its end. */
  id: string;
  body: Fields;
}

/** Azure ignores the case of a path, which Hono cannot. `pattern` follows the subscription's id. */
export type Route = [method: string, pattern: string, answer: (ask: Ask) => Response];

export const GROUP = '/resourceGroups/[^/]+';

export function page({ cloud, url }: Ask, items: Json[]): Response {
  const start = Number(url.searchParams.get('$skiptoken'));
  const end = start + cloud.switches.pageSize;
  const next = new URL(url);
  next.searchParams.set('$skiptoken', `${end}`);
  return Response.json({
    value: items.slice(start, end),
    ...(end < items.length && { nextLink: next.href }),
  });
}

export function openOperation(cloud: Cloud): Operation {
  const operation: Operation = { id: cloud.world.uuid(), status: 'InProgress' };
  cloud.operations.set(operation.id, operation);
  return operation;
}

export function closeOperation(cloud: Cloud, operation: Operation, error?: ArmError): void {
  const status = error?.code === 'OperationPreempted' ? 'Canceled' : error ? 'Failed' : 'Succeeded';
  Object.assign(operation, { status, error, endedAt: cloud.world.now });
}

export function addressOf(
  origin: string,
  { id }: Operation,
  kind: 'operations' | 'operationResults',
): string {
  return `${origin}${subscription}/providers/Microsoft.Resources/locations/${location}/${kind}/${id}?api-version=2025-04-01&s=signature`;
}

function pauseAskedBy({ switches: { retryAfterSeconds } }: Cloud, { status }: Operation) {
  return {
    ...(status === 'InProgress' && retryAfterSeconds > 0 && { 'retry-after': `${retryAfterSeconds}` }),
  };
}

/** The answer to a write that goes on. */
export function accepted({ cloud, url }: Ask, operation: Operation, status = 202, body?: Fields): Response {
  const { statusHeaders, statusOrigin = url.origin } = cloud.switches;
  const headers = {
    ...pauseAskedBy(cloud, operation),
    ...(statusHeaders === 'both' && {
      'azure-asyncoperation': addressOf(statusOrigin, operation, 'operations'),
    }),
    ...(statusHeaders !== 'none' &&
      !body && { location: addressOf(statusOrigin, operation, 'operationResults') }),
  };
  return body ? Response.json(body, { status, headers }) : new Response(null, { status, headers });
}

export interface Work {
  kind: string;
  /** The resource's provisioning state meanwhile. */
  state?: string;
  effect: () => void;
  /** Takes back what shows while it runs, if it comes to nothing. */
  undo?: (how: 'fail' | 'no-effect') => void;
}

/** Ends what is running on a resource, so that it never has its effect. */
export function preempt(cloud: Cloud, resource: Resource): void {
  const message = 'Operation execution has been preempted by a more recent operation.';
  if (resource.running)
    closeOperation(cloud, resource.running, new ArmError(409, 'OperationPreempted', message));
  resource.running = undefined;
}

/** On a machine, a new operation displaces the running one. Any other resource refuses it. */
export function checkIdle(cloud: Cloud, { running, host, type, name, state }: Resource): void {
  if (!running || (host && state !== 'Deleting')) return;
  const message = `Another operation on ${name} is in progress.`;
  throw type.startsWith('microsoft.network/') && cloud.switches.busyNetworkIs429
    ? new ArmError(429, 'RetryableErrorDueToAnotherOperation', message, [], { 'retry-after': '10' })
    : new ArmError(409, 'AnotherOperationInProgress', message);
}

export function beginWork(
  cloud: Cloud,
  resource: Resource,
  { kind, state = 'Updating', effect, undo }: Work,
): Operation {
  const { world } = cloud;
  preempt(cloud, resource);
  const operation = openOperation(cloud);
  const task = world.beginTask('azure', kind);
  Object.assign(resource, { running: operation, state });

  world.after(task.ms, () => {
    task.end();
    if (resource.running !== operation) return;
    const { fault } = task;
    const failure =
      fault?.do === 'fail' ? new ArmError(409, 'InternalOperationError', fault.message) : undefined;
    if (fault && fault.do !== 'slow') undo?.(fault.do);
    const error = failure ?? (fault?.do === 'no-effect' ? undefined : refusalOf(effect));
    Object.assign(resource, {
      running: undefined,
      state: error ? 'Failed' : 'Succeeded',
      changedAt: world.time,
    });
    closeOperation(cloud, operation, error);
  });
  return operation;
}

function operationAt({ cloud, id }: Ask): Operation {
  const operation = cloud.operations.get(id.slice(id.lastIndexOf('/') + 1));
  if (operation && cloud.world.now <= (operation.endedAt ?? Infinity) + cloud.switches.statusLifeMs)
    return operation;
  throw new ArmError(404, 'NotFound', 'The operation was not found.');
}

const STATUS = '/providers/Microsoft.Resources/locations/[^/]+';

export const operationRoutes: Route[] = [
  [
    'GET',
    `${STATUS}/operations/[^/]+`,
    (ask) => {
      // It answers 200 even when the work has failed.
      const operation = operationAt(ask);
      const { id: name, status, error } = operation;
      return Response.json(
        { name, status, error: error?.body },
        { headers: pauseAskedBy(ask.cloud, operation) },
      );
    },
  ],
  [
    'GET',
    `${STATUS}/operationResults/[^/]+`,
    (ask) => {
      const operation = operationAt(ask);
      const { status, error, result } = operation;
      if (error) throw error;
      if (status === 'InProgress')
        return new Response(null, {
          status: 202,
          headers: { location: ask.url.href, ...pauseAskedBy(ask.cloud, operation) },
        });
      return result ? Response.json(result) : new Response(null, { status: 200 });
    },
  ],
];
