// Any action on a deployment or a machine: look it up, fill in a fresh template, post it, follow the request.
import * as z from 'zod';
import type { Inputs } from '../../../model/fields.ts';
import type { Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import { listOf } from '../../../model/wording.ts';
import { type Progress, TryLater } from '../../lifecycle/ports/adapter.ts';
import { actions, type Known, listOffers, type Offer, offerOf, offersAmong, templateOf } from './actions.ts';
import { equals, type Vra7Api } from './api.ts';
import { whyParked } from './parked.ts';
import { followRequest } from './requests.ts';
import { checkIdle, readResource, workInProgress } from './resources.ts';
import { isChangingPower, isParked } from './status.ts';
import type { Resource } from './wire.ts';

export interface Found {
  api: Vra7Api;
  resource: Resource;
  offer: Offer;
}

/** Turns a template's `data` into the request's. */
export type Fill = (data: Inputs, found: Found) => Inputs | Promise<Inputs>;

/** What an action adds to its machine, and the ids of what was there of that kind before. */
const Addition = z.object({ sizeGb: z.number().optional(), besides: z.array(z.string()) });

export interface ActionRequest {
  deploymentId: string;
  resourceId: string;
  action: Known;
  fill?: Fill;
  adds?: z.infer<typeof Addition>;
}

export const ActionKeys = z.object({
  resourceId: z.string(),
  binding: z.string().nullish(),
  adds: Addition.optional(),
  /** Narrows the search for the request. */
  filter: z.string(),
});
export type ActionKeys = z.infer<typeof ActionKeys>;

export async function requireResource(api: Vra7Api, id: string): Promise<Resource> {
  const resource = await readResource(api, id);
  if (resource) return resource;
  // Whether it is really gone is for the next look to say.
  throw new TryLater('unavailable', `The resource ${id} cannot be read.`);
}

function notOnOffer(api: Vra7Api, wanted: string, resource: Resource, offers: Offer[]): Error {
  const { name, status } = resource;
  if (isChangingPower(status)) return new TryLater('busy', `${name} is "${status ?? ''}".`);
  const names = listOf(
    offers.map((offer) => offer.name),
    40,
  );
  return (
    whyParked(resource, offers) ??
    new Refusal(
      'not-on-offer',
      `${api.name} does not offer ${wanted} on ${name}${status ? `, which is "${status}"` : ''}. It offers ${names}.`,
    )
  );
}

export async function prepareAction(api: Vra7Api, request: ActionRequest) {
  const { deploymentId, resourceId, action } = request;
  const deployment = await checkIdle(api, deploymentId);
  const resource = deployment?.id === resourceId ? deployment : await requireResource(api, resourceId);
  // A resource may leave its actions out, so only their own list shows that one is not on offer.
  const shown = offersAmong(resource.operations, resourceId);
  const offers = offerOf(action, shown) ? shown : await listOffers(api, resourceId);
  const offer = offerOf(action, offers);
  // A request that began meanwhile may have emptied the list.
  if (!offer)
    throw (await workInProgress(api, deploymentId)) ?? notOnOffer(api, action.name, resource, offers);
  // Or the new request would be taken for the one that parked it.
  if (action === actions.reconfigure && isParked(resource.status))
    throw new TryLater('busy', `${resource.name} still shows its last Reconfigure as failed.`);
  return prepareOffer({ api, resource, offer }, request);
}

export async function prepareOffer(
  found: Found,
  request: Pick<ActionRequest, 'deploymentId' | 'fill' | 'adds'>,
) {
  const { api, resource, offer } = found;
  const { deploymentId, fill = (data: Inputs) => data, adds } = request;
  const template = await templateOf(api, offer);
  const filing = {
    path: `${offer.address}/requests`,
    // A request's description can replace its resource's, so it carries that one on.
    template: { ...template, description: resource.description, data: await fill(template.data, found) },
    deploymentId,
  };
  const recoveryKeys: ActionKeys = {
    resourceId: resource.id,
    binding: offer.bindingId,
    adds,
    filter: equals('resource/id', resource.id),
  };
  return { request: filing, recoveryKeys };
}

/** Stands for a Destroy whose request cannot be found because it no longer names its resource. */
export const UNTRACEABLE = 'untraceable';

export async function wasDestroyed(api: Vra7Api, { resourceId, binding }: ActionKeys): Promise<boolean> {
  return /\.destroy$/i.test(binding ?? '') && !(await readResource(api, resourceId));
}

export async function followAction(
  api: Vra7Api,
  recoveryKeys: ActionKeys,
  requestId: string,
): Promise<Progress> {
  // The read-back proves the absence.
  if (requestId === UNTRACEABLE) return { state: 'succeeded' };
  const progress = await followRequest(api, requestId);
  const mayHaveParked = progress.state === 'running' || progress.state === 'failed';
  if (recoveryKeys.binding !== actions.reconfigure.binding || !mayHaveParked) return progress;

  // The request may stay open for as long as the machine is parked.
  const machine = await readResource(api, recoveryKeys.resourceId);
  const parked = machine && whyParked(machine, await listOffers(api, machine.id));
  if (!parked) return progress;
  const cause = progress.state === 'failed' ? `${progress.error.detail} ` : '';
  return { ...progress, state: 'failed', error: { ...parked.problem, detail: cause + parked.message } };
}

/** vRA never says what an action made, and may drop the label of a disk. */
export function recogniseAddition({ resourceId, adds }: ActionKeys, { makes }: Call, seen: Observation) {
  const machine = seen.machines.find(({ platformId }) => platformId === resourceId);
  if (!machine || !adds || !makes) return undefined;
  const { disks, snapshots = [] } = machine;
  const candidates =
    makes.kind === 'disk'
      ? disks.filter(
          ({ sizeGb, boot }) => disks.length > adds.besides.length && sizeGb === adds.sizeGb && !boot,
        )
      : snapshots.filter(({ name }) => name === makes.name);
  return candidates.findLast(({ platformId }) => !adds.besides.includes(platformId))?.platformId;
}
