// Day-2 actions, on a deployment or on one of its resources.
import * as z from 'zod';
import { defineCall } from '../call-kind.ts';
import {
  Baseline,
  followRequest,
  readRequest,
  requestsSince,
  stopRequest,
  takeBaseline,
} from './requests.ts';
import { Request } from '../wire.ts';
import { inputsToRenew } from './lease.ts';
import { addressOf, checkOffered, type Wish } from './offers.ts';
import { checkUpdate, type Terms } from './update.ts';

export interface ActionRequest extends Wish {
  /** What it adds to its machine, and what of that kind was there before. */
  adds?: { sizeGb?: number; besides: string[] };
  /** For `run`: the machine to try if the deployment has no such action. */
  orElse?: Wish;
  /** For an update: the inputs are changes to the current ones. */
  update?: Terms;
  /** For a renewal: the inputs depend on what the lease policy allows. */
  leaseUntil?: string;
}

export const runAction = defineCall({
  recoveryKeys: Baseline.extend({
    actionId: z.string(),
    resourceId: z.string().optional(),
    adds: z.object({ sizeGb: z.number().optional(), besides: z.array(z.string()) }).optional(),
  }),

  async prepare(api, request: ActionRequest) {
    // First, since no action is valid while another request runs.
    const baseline = await takeBaseline(api, request.deploymentId);
    const { update, orElse, adds, leaseUntil } = request;
    const asked = leaseUntil
      ? { ...request, inputs: await inputsToRenew(api, request, leaseUntil) }
      : request;
    const checked = update
      ? await checkUpdate(api, request, update)
      : { ...(await checkOffered(api, asked, orElse)), expects: undefined };
    const { actionId, resourceId, inputs, expects } = checked;
    return {
      request: { ...request, actionId, resourceId, inputs },
      recoveryKeys: { ...baseline, actionId, resourceId, adds },
      expects,
    };
  },

  async submit(api, request, { marker, sendBy }) {
    const json = { actionId: request.actionId, inputs: request.inputs ?? {}, reason: marker };
    const { id } = await api.change(
      { method: 'POST', path: `${addressOf(request)}/requests`, json, sendBy },
      Request,
    );
    return { handle: id };
  },

  /** A request's reason cannot be read back, so ours is the only new one of its kind by our account. */
  async find(api, recoveryKeys, { makes }) {
    const { actionId, resourceId } = recoveryKeys;
    const [only, another] = ((await requestsSince(api, recoveryKeys)) ?? []).filter(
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

  /** vRA may add digits to a new disk's name, and lists things in no fixed order. */
  recognise({ resourceId, adds }, { makes }, { machines }) {
    const machine = machines.find(({ platformId }) => platformId === resourceId);
    if (!machine || !adds || !makes) return undefined;
    const candidates =
      makes.kind === 'disk'
        ? machine.disks.filter(({ sizeGb, independent }) => sizeGb === adds.sizeGb && !independent)
        : machine.snapshots;
    return candidates?.find(
      ({ platformId, name }) => !adds.besides.includes(platformId) && name.startsWith(makes.name),
    )?.platformId;
  },
});
