// Day-2 actions, on a deployment or on one of its resources.
import * as z from 'zod';
import type { Inputs } from '../../../model/fields.ts';
import { Refusal } from '../../../model/problem.ts';
import { listOf } from '../../../model/wording.ts';
import { path } from '../http.ts';
import { typeInputs } from '../inputs.ts';
import type { Vra8Api } from './api.ts';
import { defineCall } from './call-kind.ts';
import {
  Baseline,
  followRequest,
  readRequest,
  requestsSince,
  stopRequest,
  takeBaseline,
} from './requests.ts';
import { Action, Request } from './wire.ts';

export interface ActionOrder {
  deploymentId: string;
  /** Left out for an action on the deployment itself. */
  resourceId?: string;
  /** Such as `web-1, which is off`. */
  target: string;
  actionId: string;
  inputs?: Inputs;
  /** The machine's disks beforehand, when the action adds one. */
  newDisk?: { sizeGb: number; besides: string[] };
}

function addressOf({ deploymentId, resourceId }: ActionOrder): string {
  return (
    path`/deployment/api/deployments/${deploymentId}` + (resourceId ? path`/resources/${resourceId}` : '')
  );
}

/** What is on offer depends on state and policy, and input names vary by release, so both are read each time. */
async function checkOnOffer(api: Vra8Api, order: ActionOrder): Promise<void> {
  const { actionId, target, inputs } = order;
  const listed = await api.require(`${addressOf(order)}/actions`, z.array(Action));
  const offered = listed
    .filter(({ valid, actionType }) => valid && actionType !== 'RESOURCE_EXTENSION')
    .map(({ id }) => id);
  if (!offered.includes(actionId)) {
    const why = listed.some(({ id }) => id === actionId) ? 'in its present state' : 'to this account';
    throw new Refusal(
      'not-on-offer',
      `${api.name} does not offer ${actionId} on ${target} ${why}. It offers ${listOf(offered)}.`,
    );
  }
  if (!inputs) return;
  const { schema = {} } = await api.require(addressOf(order) + path`/actions/${actionId}`, Action);
  typeInputs(schema, inputs, [actionId]);
}

export const runAction = defineCall({
  clues: Baseline.extend({
    actionId: z.string(),
    resourceId: z.string().optional(),
    newDisk: z.object({ sizeGb: z.number(), besides: z.array(z.string()) }).optional(),
  }),

  async prepare(api, order: ActionOrder) {
    const { deploymentId, actionId, resourceId, newDisk } = order;
    // First, since no action is valid while another request runs.
    const baseline = await takeBaseline(api, deploymentId);
    await checkOnOffer(api, order);
    return { ...baseline, actionId, resourceId, newDisk };
  },

  async submit(api, order, { marker, sendBy }) {
    const json = { actionId: order.actionId, inputs: order.inputs ?? {}, reason: marker };
    const { id } = await api.change(
      { method: 'POST', path: `${addressOf(order)}/requests`, json, sendBy },
      Request,
    );
    return { handle: id };
  },

  /** A request's reason cannot be read back, so ours is the only new one of its kind by our account. */
  async find(api, clues, { makes }) {
    const { actionId, resourceId } = clues;
    const [only, another] = ((await requestsSince(api, clues)) ?? []).filter(
      (request) =>
        request.actionId === actionId &&
        // The list of resources fills in as a request runs.
        (!resourceId || request.resourceIds.length === 0 || request.resourceIds.includes(resourceId)) &&
        (!makes || (request.inputs?.name ?? makes.name) === makes.name),
    );
    if (!only) return 'not-there';
    return !another && (await api.isOurAccount(only.requestedBy)) ? { handle: only.id } : 'cannot-tell';
  },

  async follow(api, _, requestId) {
    const request = await readRequest(api, requestId);
    return request ? followRequest(api, request) : { state: 'unseen' };
  },

  stop: (api, _, requestId) => stopRequest(api, requestId),

  /** vRA may add digits to a new disk's name, and lists disks in no fixed order. */
  recognise({ resourceId, newDisk }, { makes }, { machines }) {
    if (!newDisk || !makes) return undefined;
    return machines
      .find(({ platformId }) => platformId === resourceId)
      ?.disks.find(
        ({ platformId, name, sizeGb }) =>
          !newDisk.besides.includes(platformId) && sizeGb === newDisk.sizeGb && name.startsWith(makes.name),
      )?.platformId;
  },
});
