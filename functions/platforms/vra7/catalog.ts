// Catalog items, and the request that makes a deployment of one.
import pLimit from 'p-limit';
import * as z from 'zod';
import type { CatalogEntry } from '../../../model/api.ts';
import { Inputs } from '../../../model/fields.ts';
import { type Made, type Progress, type Subject, TryLater } from '../../lifecycle/ports/adapter.ts';
import { secondsBetween } from '../../rules/time.ts';
import { path } from '../http.ts';
import { pickByName } from '../pick.ts';
import { equals, READS_AT_A_TIME, unlessRefused, type Vra7Api } from './api.ts';
import { groupOf } from './groups.ts';
import { describeInputs, withInputs } from './inputs.ts';
import { type Filing, followRequest } from './requests.ts';
import { CatalogItem, CONSUMER, DEPLOYMENT_TYPE, type Group, Template, View } from './wire.ts';

/** After a longer wait in a queue or for an approver, the blueprint may have changed. */
const TEMPLATE_LASTS_SECONDS = 60;

/** What admission found out for a provision. */
export const ItemData = z.object({
  itemId: z.string(),
  groupId: z.string(),
  inputs: Inputs,
  read: z.object({ at: z.string(), template: Template }).optional(),
});

export interface ItemRequest extends z.infer<typeof ItemData> {
  name: string;
}

const requestsFor = (itemId: string) => CONSUMER + path`/entitledCatalogItems/${itemId}/requests`;

/** Those that make a deployment. The catalog also holds workflows that make nothing. */
async function listEntitled(api: Vra7Api, $filter?: string): Promise<CatalogItem[]> {
  const query = { $filter, $orderby: 'name asc' };
  const items = await api.list(`${CONSUMER}/entitledCatalogItemViews`, CatalogItem, query);
  return items.filter(({ outputResourceTypeRef }) => outputResourceTypeRef?.id === DEPLOYMENT_TYPE);
}

export async function listItems(api: Vra7Api, group: Group): Promise<CatalogItem[]> {
  return (await listEntitled(api)).filter(({ entitledOrganizations }) =>
    entitledOrganizations.some(({ subtenantRef }) => subtenantRef === group.id),
  );
}

/** An item names the groups that are entitled to it, so one request usually finds both. */
export async function findItem(api: Vra7Api, subject: Subject, name: string) {
  const candidates = (await listEntitled(api, equals('name', name)).catch(unlessRefused)) ?? [];
  const [match, another] = candidates
    .filter((item) => item.name === name)
    .flatMap(({ id: itemId, entitledOrganizations }) =>
      entitledOrganizations.flatMap(({ subtenantRef: groupId, subtenantLabel }) =>
        groupId && [groupId, subtenantLabel].includes(subject.placement) ? { itemId, groupId } : [],
      ),
    );
  if (match && !another) return match;

  // The whole lists find an item by its id, and tell what is wrong with a name.
  const group = await groupOf(api, subject);
  const wanted = { name, what: `catalog item in ${group.name}`, field: 'catalog.item' };
  return { itemId: pickByName(await listItems(api, group), wanted).id, groupId: group.id };
}

export function templateOfItem(api: Vra7Api, itemId: string, businessGroupId: string): Promise<Template> {
  return api.require(`${requestsFor(itemId)}/template`, Template, { businessGroupId });
}

export async function describeCatalog(api: Vra7Api, group: Group): Promise<CatalogEntry[]> {
  return pLimit(READS_AT_A_TIME).map(await listItems(api, group), async ({ id, name, description }) => ({
    kind: 'catalog' as const,
    name,
    description: description ?? undefined,
    inputs: describeInputs((await templateOfItem(api, id, group.id)).data),
  }));
}

/** vRA names the deployment itself, so its description is where a person finds our name for it. */
export async function prepareItem(api: Vra7Api, { name, itemId, groupId, inputs, read }: ItemRequest) {
  const isFresh = read && secondsBetween(read.at, api.now) < TEMPLATE_LASTS_SECONDS;
  const template = isFresh ? read.template : await templateOfItem(api, itemId, groupId);
  const { requestedFor, data } = template;
  const filing: Filing = {
    path: requestsFor(itemId),
    template: { ...template, businessGroupId: groupId, description: name, data: withInputs(data, inputs) },
  };
  const filters = [
    equals('catalogItem/id', itemId),
    ...(requestedFor ? [equals('requestedFor', requestedFor)] : []),
  ];
  return { request: filing, recoveryKeys: { filter: filters.join(' and ') } };
}

/** The deployment that a catalog request made, while it exists. */
export async function deploymentMadeBy(api: Vra7Api, requestId: string): Promise<string | undefined> {
  const views = await api.list(CONSUMER + path`/requests/${requestId}/resourceViews`, View);
  return views.find((view) => view.resourceType === DEPLOYMENT_TYPE && !view.parentResourceId)?.id;
}

/** A failed request is rolled back, so only what is there at its end is recorded. */
export async function followItem(api: Vra7Api, requestId: string): Promise<Progress> {
  const progress = await followRequest(api, requestId);
  if (progress.state !== 'succeeded' && progress.state !== 'failed') return progress;
  const madeId = await deploymentMadeBy(api, requestId);
  // A success whose deployment does not show yet must not be forgotten.
  return !madeId && progress.state === 'succeeded'
    ? { ...progress, state: 'unseen' }
    : { ...progress, madeId };
}

export async function madeByAll(api: Vra7Api, requestIds: string[]): Promise<Made[]> {
  const made: Made[] = [];
  for (const handle of requestIds) {
    const { state, madeId } = await followItem(api, handle);
    if (state === 'running' || state === 'awaiting-person')
      throw new TryLater('busy', `Request ${handle} has not ended.`);
    if (madeId) made.push({ handle, madeId });
  }
  return made;
}
