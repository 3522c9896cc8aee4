// A request is vRA's record of one piece of work on a deployment.
import * as z from 'zod';
import { problem } from '../../../../model/problem.ts';
import { sentence } from '../../../../model/wording.ts';
import { type Progress, TryLater } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import type { Vra8Api } from '../api.ts';
import { pageOf, Request } from '../wire.ts';

const finalStatuses = ['SUCCESSFUL', 'FAILED', 'ABORTED', 'APPROVAL_REJECTED'];

/** Judges by the request alone, never the deployment's status. An unknown status means keep watching. */
export function followRequest(
  { name: endpoint }: Vra8Api,
  { id, name, status, details, outputs }: Request,
): Progress {
  const about = { requestId: id, platformStatus: status };
  const why = details ? `: ${sentence(details.slice(0, 2000))}` : '.';
  const request = `Request ${id} (${name})`;
  switch (status) {
    case 'SUCCESSFUL':
      return { state: 'succeeded', outputs, ...about };
    case 'APPROVAL_PENDING':
    case 'USER_INTERACTION_PENDING':
      return { state: 'awaiting-person', ...about };
    case 'FAILED':
      return {
        state: 'failed',
        error: problem('platform-failed', `${request} failed on ${endpoint}${why}`),
        ...about,
      };
    case 'ABORTED':
      return {
        state: 'failed',
        error: problem('cancelled', `${request} was cancelled on ${endpoint}${why}`),
        ...about,
      };
    case 'APPROVAL_REJECTED':
      return {
        state: 'failed',
        error: problem('approval-rejected', `${request} was rejected on ${endpoint}${why}`),
        ...about,
      };
    default:
      return { state: 'running', ...about };
  }
}

export function readRequest(api: Vra8Api, id: string): Promise<Request | undefined> {
  return api.get(path`/deployment/api/requests/${id}`, Request);
}

export async function stopRequest(api: Vra8Api, id: string): Promise<void> {
  await api.change(
    { method: 'POST', path: path`/deployment/api/requests/${id}`, query: { action: 'cancel' } },
    z.unknown(),
  );
}

/** A deployment's oldest request. Its `lastRequest` is whatever anyone did last. */
export async function creationOf(api: Vra8Api, deploymentId: string): Promise<Request | undefined> {
  return (await listRequests(api, deploymentId, 'createdAt asc'))?.[0];
}

const REQUESTS_IN_A_PAGE = 20;

/** The first page only. Answers nothing if the deployment is not found. */
export async function listRequests(
  api: Vra8Api,
  deploymentId: string,
  $orderby: string,
): Promise<Request[] | undefined> {
  const query = { $orderby, $top: REQUESTS_IN_A_PAGE };
  return (await api.get(path`/deployment/api/deployments/${deploymentId}/requests`, pageOf(Request), query))
    ?.content;
}

/** What a deployment's request list held just before a call. Anything else in it is newer. */
export const Baseline = z.object({
  deploymentId: z.string(),
  newestAt: z.string().optional(),
  known: z.array(z.string()),
});
export type Baseline = z.infer<typeof Baseline>;

export async function isBusy(api: Vra8Api, deploymentId: string): Promise<boolean> {
  const recent = await listRequests(api, deploymentId, 'createdAt desc');
  return recent?.some(({ status }) => !finalStatuses.includes(status)) ?? false;
}

/** vRA takes one request at a time on a deployment, so this also waits for anyone else's, and says whose. */
export async function takeBaseline(api: Vra8Api, deploymentId: string): Promise<Baseline> {
  const recent = await listRequests(api, deploymentId, 'createdAt desc');
  if (!recent)
    throw new TryLater('unavailable', `The requests of deployment ${deploymentId} cannot be read.`);
  const unfinished = recent.find(({ status }) => !finalStatuses.includes(status));
  if (unfinished) {
    const { id, name, requestedBy, status } = unfinished;
    throw new TryLater('busy', `Request ${id} (${name}, by ${requestedBy}) is ${status}.`);
  }
  const newestAt = recent[0]?.createdAt;
  return {
    deploymentId,
    newestAt,
    known: recent.filter(({ createdAt }) => createdAt === newestAt).map(({ id }) => id),
  };
}

/** Answers nothing if the deployment is not found. */
export async function requestsSince(
  api: Vra8Api,
  { deploymentId, newestAt, known }: Baseline,
): Promise<Request[] | undefined> {
  const isNew = ({ id, createdAt }: Request) =>
    !known.includes(id) && (!newestAt || Date.parse(createdAt) >= Date.parse(newestAt));
  const recent = await listRequests(api, deploymentId, 'createdAt desc');
  if (recent?.length !== REQUESTS_IN_A_PAGE || !recent.every(isNew)) return recent?.filter(isNew);
  const all = await api.list(path`/deployment/api/deployments/${deploymentId}/requests`, Request, {
    $orderby: 'createdAt desc',
  });
  return all.filter(isNew);
}
