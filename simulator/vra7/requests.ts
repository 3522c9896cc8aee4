// Reading requests.
import type { Context } from 'hono';
import type { Fields } from './filter.ts';
import { page } from './paging.ts';
import { codes, CONSUMER, refuse, type Routes, timestamp, typedEntries } from './protocol.ts';
import type { Json, Request, Resource } from './records.ts';
import { APPLIANCE, TENANT } from './seed.ts';
import type { Vra } from './state.ts';
import { organizationOf } from './views.ts';

export function requestAt(vra: Vra, c: Context): Request {
  const request = vra.requests.get(c.req.param('id') ?? '');
  return request ?? refuse(vra.switches.unknownIdStatus, 'No such request.', codes.noSuchRequest);
}

export function locationOf({ id }: Request): Record<string, string> {
  return { Location: `${APPLIANCE}${CONSUMER}/requests/${id}` };
}

function phaseOf(vra: Vra, { state }: Request): string {
  if (state === 'PARTIALLY_SUCCESSFUL') return vra.switches.partialIsAPhase ? state : 'SUCCESSFUL';
  return /FAILED|REJECTED/.exec(state)?.[0] ?? state;
}

function resourceOf(vra: Vra, { about }: Request): Resource | undefined {
  if (!('resource' in about)) return undefined;
  return vra.switches.requestsRememberResource ? about.resource : vra.resources.get(about.resource.id);
}

const refTo = (thing?: { id: string; name: string }) => (thing ? { id: thing.id, label: thing.name } : null);

export function requestView(vra: Vra, request: Request): Json {
  const { id, about, state, user, description, reasons, details = null } = request;
  const [phase, final] = [phaseOf(vra, request), request.endedAt !== undefined];
  return {
    ...('item' in about
      ? {
          '@type': 'CatalogItemRequest',
          catalogItemRef: refTo(about.item),
          requestedItemName: about.item.name,
        }
      : {
          '@type': 'ResourceActionRequest',
          resourceRef: refTo(resourceOf(vra, request)),
          resourceActionRef: refTo(about.action),
          requestedItemName: `${about.action.name} - ${about.resource.name}`,
        }),
    id,
    requestNumber: request.number,
    version: final ? 5 : 2,
    state,
    stateName: state.charAt(0) + state.slice(1).toLowerCase().replaceAll('_', ' '),
    phase,
    executionStatus: final ? 'STOPPED' : 'STARTED',
    waitingStatus: final ? 'NOT_WAITING' : 'WAITING_FOR_PROVIDER',
    approvalStatus: final ? 'POST_APPROVED' : 'PRE_APPROVED',
    description,
    reasons,
    requestedFor: user,
    requestedBy: user,
    organization: organizationOf(request.group),
    dateCreated: timestamp(request.createdAt),
    dateSubmitted: timestamp(request.createdAt),
    dateCompleted: timestamp(request.endedAt),
    lastUpdated: timestamp(request.endedAt ?? request.createdAt),
    retriesRemaining: 3,
    requestData: typedEntries(request.data),
    requestCompletion: final ? { requestCompletionState: phase, completionDetails: details } : null,
    successful: state === 'SUCCESSFUL',
    final,
  };
}

function fieldsOf(vra: Vra, request: Request): Fields {
  const { about, user, state, number: requestNumber } = request;
  const [item, action] = 'item' in about ? [about.item, undefined] : [undefined, about.action];
  return {
    requestedFor: user,
    requestedBy: user,
    state,
    requestNumber,
    dateSubmitted: request.createdAt,
    'organization/tenant': TENANT,
    'requestCompletion/requestCompletionState': request.endedAt === undefined ? null : phaseOf(vra, request),
    'catalogItem/id': item?.id,
    'catalogItem/name': item?.name,
    'resource/id': resourceOf(vra, request)?.id,
    'resourceAction/id': action?.id,
  };
}

export function addRequestRoutes(app: Routes, vra: Vra): void {
  app.get(`${CONSUMER}/requests`, (c) => {
    const { sortsRequests, searchLagMs } = vra.switches;
    if (c.req.query('$orderby') && !sortsRequests) refuse(400, 'Requests cannot be sorted by that property.');
    return page(vra, c, {
      items: [...vra.requests.values()].filter(({ createdAt }) => createdAt + searchLagMs <= vra.world.now),
      fieldsOf: (request) => fieldsOf(vra, request),
      show: (request) => requestView(vra, request),
    });
  });
  app.get(`${CONSUMER}/requests/:id`, (c) => c.json(requestView(vra, requestAt(vra, c))));
}
