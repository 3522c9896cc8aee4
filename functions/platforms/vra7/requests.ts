// A request is vRA's record of one change. It takes no idempotency key, and cannot be cancelled.
import { problem, type ProblemCode } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import { sentence } from '../../../model/wording.ts';
import type { Progress } from '../../lifecycle/ports/adapter.ts';
import { path } from '../http.ts';
import { unlessRefused, type Vra7Api } from './api.ts';
import { CONSUMER, Request, type Template } from './wire.ts';

/** A filled template, and where it goes. */
export interface Filing {
  path: string;
  template: Template;
}

const earlierMarker = /\s*\[tenure-[^\]]*\]/g;

/** Early releases have no `reasons`, so the marker is in the description too. */
export function fileRequest(
  api: Vra7Api,
  { path, template }: Filing,
  { marker, sendBy }: Call,
): Promise<string> {
  const description = `${template.description?.replace(earlierMarker, '') ?? ''} [${marker}]`.trim();
  return api.file(
    path,
    { ...template, description, ...('reasons' in template && { reasons: marker }) },
    sendBy,
  );
}

/** No vendor's document has these filters or this order, so a refusal leads to a plainer question. */
export async function findRequests(api: Vra7Api, marker: string, $filter: string): Promise<string[]> {
  const list = (query = {}) => api.list(`${CONSUMER}/requests`, Request, query);
  const requests =
    (await list({ $filter, $orderby: 'dateSubmitted desc' }).catch(unlessRefused)) ??
    (await list({ $filter }).catch(unlessRefused)) ??
    (await list());
  return requests
    .filter(({ description, reasons }) => reasons === marker || description?.includes(marker))
    .map(({ id }) => id);
}

export function readRequest(api: Vra7Api, id: string): Promise<Request | undefined> {
  return api.get(CONSUMER + path`/requests/${id}`, Request);
}

export async function followRequest(api: Vra7Api, id: string): Promise<Progress> {
  const request = await readRequest(api, id);
  return request ? progressOf(api, request) : { state: 'unseen' };
}

/** An unknown phase means keep watching. */
export function progressOf(api: Vra7Api, request: Request): Progress {
  const { id, state, requestedItemName, requestCompletion } = request;
  // It is not known whether this is ever a phase, or hides under SUCCESSFUL.
  const phase = state === 'PARTIALLY_SUCCESSFUL' ? state : request.phase;
  const about = { requestId: id, platformStatus: phase };

  function failed(code: ProblemCode, how: string): Progress {
    const details = requestCompletion?.completionDetails;
    const why = details ? `: ${sentence(details.slice(0, 2000))}` : '.';
    const detail = `Request ${id} (${requestedItemName ?? 'unnamed'}) ${how} on ${api.name}${why}`;
    return { state: 'failed', error: problem(code, detail), ...about };
  }

  switch (phase) {
    case 'SUCCESSFUL':
      return { state: 'succeeded', ...about };
    case 'PENDING_PRE_APPROVAL':
    case 'PENDING_POST_APPROVAL':
      return { state: 'awaiting-person', ...about };
    case 'FAILED':
      return failed('platform-failed', 'failed');
    case 'PARTIALLY_SUCCESSFUL':
      return failed('platform-failed', 'was only partly successful');
    case 'REJECTED':
      return failed('approval-rejected', 'was rejected');
    default:
      return { state: 'running', ...about };
  }
}
