// Sends a write to one resource, and follows it by Azure's rules for long-running operations.
import * as z from 'zod';
import { problem } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import type { Accepted, AcceptedCall, Progress } from '../../lifecycle/ports/adapter.ts';
import { parseJson } from '../http.ts';
import type { WireResponse } from '../transport.ts';
import type { ArmApi } from './api.ts';
import { explain } from './errors.ts';
import { type WriteKeys, requestIdOf, targetOf, type WriteRequest } from './requests.ts';
import { AnyResource, isFinal, isSuccess, Word } from './wire.ts';

/** A handle is one of these, or the kind of a status address and its path. */
export const handles = { finished: 'finished', onResource: 'on the resource' };

const Status = z.object({ name: Word, status: z.string(), error: z.unknown().optional() });

export async function sendWrite(api: ArmApi, request: WriteRequest, call: Call): Promise<Accepted> {
  const id = targetOf(request, call);
  const response = await api.write({ ...request, id }, { sendBy: call.sendBy, requestId: requestIdOf(call) });
  const { status, headers } = response;
  const [via, link] = headers['azure-asyncoperation']
    ? ['status', headers['azure-asyncoperation']]
    : ['location', headers.location];
  const path = api.ownPath(link);
  const isOver = request.method === 'DELETE' && status !== 202 && !link;
  const handle = path ? `${via} ${path}` : isOver ? handles.finished : handles.onResource;
  return { handle, madeId: id, pollAfterSeconds: api.http.retryAfter(response) };
}

export async function followWrite(
  api: ArmApi,
  recoveryKeys: WriteKeys,
  call: AcceptedCall,
): Promise<Progress> {
  const { handle } = call;
  if (handle === handles.finished) return { state: 'succeeded' };
  const reported = handle === handles.onResource ? undefined : await readStatus(api, call);
  // A status address is signed and long, and a few hundred of them would fill a record.
  if (reported) return reported.state === 'succeeded' ? { ...reported, handle: handles.finished } : reported;

  const resource = await api.get(targetOf(recoveryKeys, call), AnyResource);
  if (!resource) return { state: recoveryKeys.sign.is === 'gone' ? 'succeeded' : 'unseen' };
  const state = resource.properties.provisioningState ?? 'Succeeded';
  const progress = progressOf(api, call, state, { message: `The resource is in the state ${state}` });
  // Not every type shows that it is being deleted, so one that is still there is given time.
  return recoveryKeys.sign.is === 'gone' && progress.state === 'succeeded' ? { state: 'unseen' } : progress;
}

/** Answers nothing if the address does not tell. It may have lapsed, or be closed to the account. */
async function readStatus(api: ArmApi, call: AcceptedCall): Promise<Progress | undefined> {
  const [via, path = ''] = call.handle.split(' ');
  const response = await api.poll(path);
  const progress = statusIn(api, call, via, response);
  return progress && { ...progress, pollAfterSeconds: api.http.retryAfter(response) };
}

function statusIn(
  api: ArmApi,
  call: Call,
  via: string | undefined,
  { status, body }: WireResponse,
): Progress | undefined {
  const answer = parseJson(body);
  if (via === 'status') {
    const told = status === 200 ? Status.safeParse(answer).data : undefined;
    return told && { ...progressOf(api, call, told.status, told.error), requestId: told.name };
  }
  if (status === 403 || status === 404 || (body && !answer)) return undefined;
  return progressOf(api, call, status === 202 ? 'InProgress' : status < 300 ? 'Succeeded' : 'Failed', answer);
}

function progressOf(
  { endpoint }: ArmApi,
  { summary }: Call,
  platformStatus: string,
  error: unknown,
): Progress {
  if (!isFinal(platformStatus)) return { state: 'running', platformStatus };
  if (isSuccess(platformStatus)) return { state: 'succeeded', platformStatus };
  const detail = `"${summary}" failed on ${endpoint.name}: ${explain(error)}`;
  return { state: 'failed', platformStatus, error: problem('platform-failed', detail) };
}
