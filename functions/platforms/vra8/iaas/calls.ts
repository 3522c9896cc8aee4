// The IaaS service's calls that make a deployment, or change what is there.
import * as z from 'zod';
import type { Call } from '../../../../model/records/call.ts';
import { type Made, TryLater } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import type { Change, Vra8Api } from '../api.ts';
import { defineCall } from '../call-kind.ts';
import { checkNameIsFree } from '../templated/catalog.ts';
import { Deployment } from '../wire.ts';
import { checkHoldsNoDisk } from './disks.ts';
import { allTrackers, isAbout, mayBeAbout, mayBeAtWorkOn, progressOf, readTracker } from './trackers.ts';
import { IaasObject, Tracker } from './wire.ts';

/** The handle of a call that was finished when it was answered. */
const FINISHED = 'finished';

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
