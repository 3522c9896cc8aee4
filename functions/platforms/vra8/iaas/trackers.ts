// The IaaS service answers a change with a request tracker, which carries no marker and cannot be cancelled.
import { problem } from '../../../../model/problem.ts';
import { sentence } from '../../../../model/wording.ts';
import type { Progress } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import type { Vra8Api } from '../api.ts';
import { lastSegment, pageOf } from '../wire.ts';
import { IaasObject, Tracker } from './wire.ts';

export function progressOf(api: Vra8Api, { id, status, name, message }: Tracker): Progress {
  const about = { requestId: id, platformStatus: status };
  if (status !== 'FAILED') return { state: status === 'FINISHED' ? 'succeeded' : 'running', ...about };
  const detail = `Request ${id} (${name}) failed on ${api.name}: ${sentence(message?.slice(0, 2000) ?? 'The platform gave no reason')}`;
  return { state: 'failed', error: problem('platform-failed', detail), ...about };
}

export const readTracker = (api: Vra8Api, id: string) =>
  api.get(path`/iaas/api/request-tracker/${id}`, Tracker);
export const isAbout = (id: string) => (tracker: Tracker) =>
  tracker.resources.some((link) => lastSegment(link) === id);

/**
 * Whether a running request that does not yet name its resources may be a change to this object.
 * Not every one counts, since a busy installation always has some.
 */
export async function mayBeAtWorkOn(api: Vra8Api, id: string, trackers: Tracker[]): Promise<boolean> {
  const running = trackers.filter(
    ({ status, resources }) => status === 'INPROGRESS' && resources.length === 0,
  );
  if (running.length === 0) return false;
  if (running.some(({ name }) => /delet|remov/i.test(name))) return true;
  const machine = await api.get(path`/iaas/api/machines/${id}`, IaasObject);
  const object = machine ?? (await api.get(path`/iaas/api/block-devices/${id}`, IaasObject));
  if (!object) return false;
  return running.some(({ name, deploymentId }) =>
    deploymentId ? deploymentId === object.deploymentId : !machine && /disk|block/i.test(name),
  );
}

const DEFAULT_PAGE_SIZE = 100;
const trackersRead = new WeakMap<Vra8Api, Promise<Tracker[]>>();

/** The list takes no filter, so the calls of one batch share one reading. It declares no pages, but may have them. */
export function allTrackers(api: Vra8Api): Promise<Tracker[]> {
  async function read() {
    const { content, totalElements = 0 } = await api.require('/iaas/api/request-tracker', pageOf(Tracker));
    const mayBeCut = content.length === DEFAULT_PAGE_SIZE || content.length < totalElements;
    return mayBeCut ? api.list('/iaas/api/request-tracker', Tracker, { $count: true }) : content;
  }
  const trackers = trackersRead.get(api) ?? read();
  trackersRead.set(api, trackers);
  return trackers;
}

/** A tracker may name its resources only once it has finished. */
export function mayBeAbout(id: string) {
  return (tracker: Tracker) => tracker.resources.length === 0 || isAbout(id)(tracker);
}
