// The IaaS service answers a change with a request tracker, which carries no marker and cannot be cancelled.
import * as z from 'zod';
import { problem, Refusal } from '../../../../model/problem.ts';
import type { Call } from '../../../../model/records.ts';
import { sentence } from '../../../../model/wording.ts';
import { type Made, type Progress, TryLater } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import type { Change, Vra8Api } from '../api.ts';
import { defineCall } from '../call-kind.ts';
import { checkNameIsFree } from '../templated/catalog.ts';
import { Deployment, lastSegment, pageOf } from '../wire.ts';
import { checkHoldsNoDisk } from './disks.ts';
import { IaasObject, MARKER_TAG, markerOn, Tracker } from './wire.ts';

/** The handle of a call that was finished when it was answered. */
const FINISHED = 'finished';
/** Starts the handle of a call whose tracker is lost, and which is followed by what it makes. */
const BY_OBJECT = 'object ';

function progressOf(api: Vra8Api, { id, status, name, message }: Tracker): Progress {
  const about = { requestId: id, platformStatus: status };
  if (status !== 'FAILED') return { state: status === 'FINISHED' ? 'succeeded' : 'running', ...about };
  const detail = `Request ${id} (${name}) failed on ${api.name}: ${sentence(message?.slice(0, 2000) ?? 'It gave no reason')}`;
  return { state: 'failed', error: problem('platform-failed', detail), ...about };
}

const readTracker = (api: Vra8Api, id: string) => api.get(path`/iaas/api/request-tracker/${id}`, Tracker);
const isAbout = (id: string) => (tracker: Tracker) =>
  tracker.resources.some((link) => lastSegment(link) === id);

/**
 * Whether a running request that does not yet name its resources may be a change to this object.
 * Not every one counts, since a busy installation always has some.
 */
async function mayBeAtWorkOn(api: Vra8Api, id: string, trackers: Tracker[]): Promise<boolean> {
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
function allTrackers(api: Vra8Api): Promise<Tracker[]> {
  async function read() {
    const { content, totalElements = 0 } = await api.require('/iaas/api/request-tracker', pageOf(Tracker));
    const mayBeCut = content.length === DEFAULT_PAGE_SIZE || content.length < totalElements;
    return mayBeCut ? api.list('/iaas/api/request-tracker', Tracker, { $count: true }) : content;
  }
  const trackers = trackersRead.get(api) ?? read();
  trackersRead.set(api, trackers);
  return trackers;
}

async function markedDeployments(
  api: Vra8Api,
  { name }: { name: string },
  { marker }: Call,
): Promise<Made[]> {
  // A deployment's name has no character that a filter would have to escape.
  const query = { $filter: `startswith(name,'${name}')`, $count: true };
  return (await api.list('/iaas/api/deployments', Deployment, query))
    .filter(({ description }) => description === marker)
    .map(({ id }) => ({ handle: id, madeId: id }));
}

export const createDeployment = defineCall({
  recoveryKeys: z.object({ name: z.string() }),

  async prepare(api, request: { name: string; projectId: string }) {
    await checkNameIsFree(api, request.name);
    return { request, recoveryKeys: { name: request.name } };
  },

  async submit(api, { name, projectId }, { marker, sendBy }) {
    const json = { name, projectId, description: marker };
    const { id } = await api.change(
      { method: 'POST', path: '/iaas/api/deployments', json, sendBy },
      IaasObject,
    );
    return { handle: id, madeId: id };
  },

  find: async (api, recoveryKeys, call) =>
    (await markedDeployments(api, recoveryKeys, call))[0] ?? 'not-there',
  findAll: markedDeployments,

  follow: async (api, _, id) => ({
    state: (await api.isFound(path`/iaas/api/deployments/${id}`, {})) ? 'succeeded' : 'unseen',
  }),
});

const Collection = z.enum(['/iaas/api/machines', '/iaas/api/block-devices']);

interface MakeRequest {
  collection: z.infer<typeof Collection>;
  json: object;
  /** The machine that a block device is for, where it is not certain that the IaaS service knows it. */
  forMachine?: string;
}

async function markedObjects(
  api: Vra8Api,
  { collection }: Pick<MakeRequest, 'collection'>,
  { marker }: Call,
): Promise<Made[]> {
  const $filter = `tags.item.key eq '${MARKER_TAG}' and tags.item.value eq '${marker}'`;
  return (await api.list(collection, IaasObject, { $filter, $count: true }))
    .filter((found) => markerOn(found) === marker)
    .map(({ id }) => ({ handle: BY_OBJECT + id, madeId: id }));
}

/** Makes a machine or a block device. Names may repeat and are rewritten, so only the tag finds it again. */
export const makeObject = defineCall({
  recoveryKeys: z.object({ collection: Collection }),

  async prepare(api, request: MakeRequest) {
    const { collection, forMachine } = request;
    if (forMachine && !(await api.isFound(path`/iaas/api/machines/${forMachine}`, {}))) {
      throw new Refusal(
        'unsupported',
        `${api.name} cannot attach a block device to this machine. Add the disk without keep.`,
      );
    }
    return { request, recoveryKeys: { collection } };
  },

  async submit(api, { collection, json }, { marker, sendBy }) {
    const tagged = { ...json, tags: [{ key: MARKER_TAG, value: marker }] };
    return {
      handle: (await api.change({ method: 'POST', path: collection, json: tagged, sendBy }, Tracker)).id,
    };
  },

  find: async (api, recoveryKeys, call) => (await markedObjects(api, recoveryKeys, call))[0] ?? 'not-there',
  findAll: markedObjects,

  async follow(api, { collection }, handle) {
    if (!handle.startsWith(BY_OBJECT)) {
      const tracker = await readTracker(api, handle);
      const made = tracker?.resources.find((link) => link.includes(`${collection}/`));
      return tracker
        ? { ...progressOf(api, tracker), madeId: made && lastSegment(made) }
        : { state: 'unseen' };
    }
    const id = handle.slice(BY_OBJECT.length);
    // Read first, so that work which ends between the two reads is not taken for abandoned.
    const trackers = (await allTrackers(api)).filter(mayBeAbout(id));
    const made = await api.get(collection + path`/${id}`, IaasObject);
    if (!made) return { state: 'unseen' };
    const platformStatus = made.provisioningStatus ?? 'READY';
    if (platformStatus === 'READY') return { state: 'succeeded', platformStatus };
    if (trackers.some(({ status }) => status === 'INPROGRESS')) return { state: 'running', platformStatus };
    const error = problem(
      'platform-failed',
      `${made.name} is still ${platformStatus} on ${api.name}, and no request is working on it.`,
    );
    return { state: 'failed', error, platformStatus };
  },

  /** A failed tracker may not name the machine that it left behind. */
  recognise: (_, { marker }, { machines }) =>
    machines.find((machine) => machine.marker === marker)?.platformId,
});

interface OperationRequest extends Omit<Change, 'sendBy'> {
  /** The id of the machine, block device or deployment that it works on. */
  on: string;
  /** For a call that must not be repeated: a word that its tracker's name should hold. */
  word?: string;
  /** For a snapshot: those that were there before. */
  besides?: string[];
  /** For deleting a deployment in which others may have made block devices. */
  mayHoldDisks?: boolean;
}

/** Any other change to one object. */
export const operate = defineCall({
  recoveryKeys: z.object({
    on: z.string(),
    word: z.string().optional(),
    known: z.array(z.string()).optional(),
    besides: z.array(z.string()).optional(),
  }),

  async prepare(api, request: OperationRequest) {
    const { on, word, besides } = request;
    if (request.mayHoldDisks) await checkHoldsNoDisk(api, on);
    const known = word ? (await allTrackers(api)).filter(mayBeAbout(on)).map(({ id }) => id) : undefined;
    return { request, recoveryKeys: { on, word, known, besides } };
  },

  async submit(api, { method, path, query, json }, { sendBy }) {
    // With nothing to do, as for a disk that has gone, the answer is an empty 204.
    return {
      handle: (await api.change({ method, path, query, json, sendBy }, Tracker.nullable()))?.id ?? FINISHED,
    };
  },

  async find(api, { on, word, known = [] }) {
    const trackers = await allTrackers(api);
    if (!word) {
      // Whoever's it is, it has to end before a second try. What it did is then read back.
      const running = trackers.filter(isAbout(on)).find(({ status }) => status === 'INPROGRESS');
      if (running) return { handle: running.id };
      // A change that is given up for lost, and ends later, leaves the record showing what is no longer so.
      if (await mayBeAtWorkOn(api, on, trackers))
        throw new TryLater('busy', `${api.name} is running a request that may be this one.`);
      return 'not-there';
    }
    const [only, another] = trackers.filter(mayBeAbout(on)).filter(({ id }) => !known.includes(id));
    if (!only) return 'not-there';
    return !another && isAbout(on)(only) && only.name.toLowerCase().includes(word)
      ? { handle: only.id }
      : 'cannot-tell';
  },

  async follow(api, _, handle) {
    if (handle === FINISHED) return { state: 'succeeded' };
    const tracker = await readTracker(api, handle);
    return tracker ? progressOf(api, tracker) : { state: 'unseen' };
  },

  recognise({ on, besides = [] }, { makes }, { machines }) {
    const snapshots = machines.find(({ platformId }) => platformId === on)?.snapshots;
    return snapshots?.find(({ name, platformId }) => name === makes?.name && !besides.includes(platformId))
      ?.platformId;
  },
});

/** A tracker may name its resources only once it has finished. */
function mayBeAbout(id: string) {
  return (tracker: Tracker) => tracker.resources.length === 0 || isAbout(id)(tracker);
}
