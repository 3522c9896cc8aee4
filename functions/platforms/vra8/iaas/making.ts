// Making a machine or a block device.
import * as z from 'zod';
import { problem, Refusal } from '../../../../model/problem.ts';
import type { Call } from '../../../../model/records/call.ts';
import type { Made, Progress } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import type { Vra8Api } from '../api.ts';
import { defineCall } from '../call-kind.ts';
import { lastSegment } from '../wire.ts';
import type { Constraint } from './constraints.ts';
import { allTrackers, mayBeAbout, progressOf, readTracker } from './trackers.ts';
import { IaasObject, MARKER_TAG, markerOn, Tracker } from './wire.ts';
import { constraintsToFollow } from './zones.ts';

/** Starts the handle of a call whose tracker is lost, and which is followed by what it makes. */
const BY_OBJECT = 'object ';

const Collection = z.enum(['/iaas/api/machines', '/iaas/api/block-devices']);

/** `region` is where a block device has to land. */
const Keys = z.object({ collection: Collection, region: z.string().optional() });

interface MakeRequest {
  collection: z.infer<typeof Collection>;
  json: { projectId: string; constraints?: Constraint[] };
  /** The machine that a block device is for. */
  forMachine?: string;
}

async function markedObjects(
  api: Vra8Api,
  { collection }: z.infer<typeof Keys>,
  { marker }: Call,
): Promise<Made[]> {
  const $filter = `tags.item.key eq '${MARKER_TAG}' and tags.item.value eq '${marker}'`;
  return (await api.list(collection, IaasObject, { $filter, $count: true }))
    .filter((found) => markerOn(found) === marker)
    .map(({ id }) => ({ handle: BY_OBJECT + id, madeId: id }));
}

/** Makes a machine or a block device. Names may repeat and are rewritten, so only the tag finds it again. */
export const makeObject = defineCall({
  recoveryKeys: Keys,

  async prepare(api, request: MakeRequest) {
    const { collection, forMachine, json } = request;
    if (!forMachine) return { request, recoveryKeys: { collection } };
    const machine = await api.get(path`/iaas/api/machines/${forMachine}`, IaasObject);
    if (!machine) {
      throw new Refusal(
        'unsupported',
        `${api.name} cannot attach a block device to this machine, which its IaaS service does not show. If it is from a template, add the disk without keep.`,
      );
    }
    const near = await constraintsToFollow(api, json.projectId, machine);
    const constraints = [...(json.constraints ?? []), ...near];
    return {
      request: near.length > 0 ? { ...request, json: { ...json, constraints } } : request,
      recoveryKeys: { collection, region: machine.externalRegionId },
    };
  },

  async submit(api, { collection, json }, { marker, sendBy }) {
    const tagged = { ...json, tags: [{ key: MARKER_TAG, value: marker }] };
    return {
      handle: (await api.change({ method: 'POST', path: collection, json: tagged, sendBy }, Tracker)).id,
    };
  },

  find: async (api, recoveryKeys, call) => (await markedObjects(api, recoveryKeys, call))[0] ?? 'not-there',
  findAll: markedObjects,

  async follow(api, { collection, region }, handle) {
    const progress = await followMaking(api, collection, handle);
    const id = handle.startsWith(BY_OBJECT) ? handle.slice(BY_OBJECT.length) : progress.madeId;
    if (progress.state !== 'succeeded' || !region || !id) return progress;
    const { name, externalRegionId = region } = (await api.get(collection + path`/${id}`, IaasObject)) ?? {};
    if (externalRegionId === region) return progress;
    const detail =
      `${api.name} made the disk ${name ?? id} in ${externalRegionId}, and its machine is in ${region}. ` +
      'Add it again with constraints that select the machine’s zone. That deletes this one.';
    return { ...progress, state: 'failed', error: problem('platform-failed', detail) };
  },

  /** A failed tracker may not name the machine that it left behind. */
  recognise: (_, { marker }, { machines }) =>
    machines.find((machine) => machine.marker === marker)?.platformId,
});

async function followMaking(api: Vra8Api, collection: string, handle: string): Promise<Progress> {
  if (!handle.startsWith(BY_OBJECT)) {
    const tracker = await readTracker(api, handle);
    const made = tracker?.resources.find((link) => link.includes(`${collection}/`));
    return tracker ? { ...progressOf(api, tracker), madeId: made && lastSegment(made) } : { state: 'unseen' };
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
}
