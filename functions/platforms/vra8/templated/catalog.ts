// Requesting a catalog item, and finding such a request again.
import * as z from 'zod';
import { Inputs } from '../../../../model/fields.ts';
import { invalidInput, Refusal } from '../../../../model/problem.ts';
import type { DeploymentSpec } from '../../../../model/spec.ts';
import { listOf } from '../../../../model/wording.ts';
import { type Checked, type Made, TryLater } from '../../../lifecycle/ports/adapter.ts';
import { MINUTE, secondsBetween } from '../../../rules/time.ts';
import { path } from '../../http.ts';
import { type InputSchema, typeInputs } from '../../../rules/input-schema.ts';
import type { Vra8Api } from '../api.ts';
import { pickByName } from '../../pick.ts';
import { creationOf, followRequest, stopRequest } from './requests.ts';
import { defineCall } from '../call-kind.ts';
import { CatalogAnswer, CatalogItem, CatalogVersion, Deployment, pageOf } from '../wire.ts';

const RESENT_WITHIN_SECONDS = 15 * MINUTE;

/** The catalog item or blueprint that a spec names, and its inputs with their types. */
export const SourceData = z.object({
  sourceId: z.string(),
  version: z.string().optional(),
  inputs: Inputs,
});

export function listCatalog(api: Vra8Api, projectId: string) {
  return api.list('/catalog/api/items', CatalogItem, { projects: projectId, $orderby: 'name asc' });
}

export async function checkCatalogRequest(
  api: Vra8Api,
  { item, version, inputs: given = {} }: NonNullable<DeploymentSpec['catalog']>,
  project: { id: string; name: string },
): Promise<Checked> {
  const { id } = pickByName(await listCatalog(api, project.id), {
    name: item,
    what: `catalog item in ${project.name}`,
    field: 'catalog.item',
  });
  const { inputs, secrets } = typeInputs(await itemSchemaOf(api, id, version), given, ['catalog', 'inputs']);
  return { admissionData: { sourceId: id, version, inputs } satisfies z.infer<typeof SourceData>, secrets };
}

export async function itemSchemaOf(api: Vra8Api, itemId: string, version?: string): Promise<InputSchema> {
  if (!version) return (await api.require(path`/catalog/api/items/${itemId}`, CatalogItem)).schema ?? {};
  const found = await api.get(path`/catalog/api/items/${itemId}/versions/${version}`, CatalogVersion);
  if (found) return found.schema ?? {};
  const { content } = await api.require(path`/catalog/api/items/${itemId}/versions`, pageOf(CatalogVersion), {
    size: 100,
  });
  const message = `Version "${version}" is not released. These are: ${listOf(content.map(({ id }) => id))}.`;
  throw invalidInput({ path: 'catalog.version', message });
}

/** The cloud template behind an item, and the version that a request gets. An item of another kind has none. */
export async function blueprintBehind(api: Vra8Api, itemId: string, version?: string) {
  const address = path`/catalog/api/items/${itemId}`;
  const { externalId = '' } = await api.require(address, CatalogItem);
  const blueprintId = /^\/blueprint\/api\/blueprints\/([^/]+)/.exec(externalId)?.[1];
  if (!blueprintId) return undefined;
  const released = version ? [] : await api.list(`${address}/versions`, CatalogVersion, {});
  const latest = released
    .sort((a, b) => Date.parse(a.createdAt ?? '') - Date.parse(b.createdAt ?? ''))
    .at(-1);
  return { blueprintId, blueprintVersion: version ?? latest?.id };
}

/** A deployment that has our name and is not ours is never adopted. */
export async function checkNameIsFree(api: Vra8Api, name: string): Promise<void> {
  if (!(await api.isFound('/deployment/api/deployments/names', { name }))) return;
  const detail = `${api.name} already has a deployment called "${name}" that Tenure does not manage. Choose another name.`;
  throw new Refusal('name-taken', detail);
}

export interface SourceRequest extends z.infer<typeof SourceData> {
  name: string;
  projectId: string;
}

/** The answer has no request id, so the handle is the new deployment's id. */
export const requestCatalogItem = defineCall({
  recoveryKeys: z.object({ name: z.string(), projectId: z.string(), itemId: z.string() }),

  async prepare(api, request: SourceRequest) {
    const { name, projectId, sourceId: itemId } = request;
    await checkNameIsFree(api, name);
    return { request, recoveryKeys: { name, projectId, itemId } };
  },

  async submit(api, { name, projectId, sourceId: itemId, version, inputs }, { marker, sendBy }) {
    // The body has no description, but its reason is reported to become one.
    const json = { deploymentName: name, projectId, version, inputs, reason: marker };
    const request = {
      method: 'POST' as const,
      path: path`/catalog/api/items/${itemId}/request`,
      json,
      sendBy,
    };
    const [{ deploymentId }] = await api.change(request, CatalogAnswer);
    return { handle: deploymentId, madeId: deploymentId };
  },

  async find(api, { name, projectId, itemId }, { marker }) {
    const named = await api.list('/deployment/api/deployments', Deployment, { name, projects: projectId });
    const marked = named.find(({ description }) => description?.includes(marker));
    if (marked) return { handle: marked.id, madeId: marked.id };

    const [only, another] = named;
    if (!only) return 'not-there';
    // The name was free just before we sent. A description that is not our marker is somebody else's.
    const isOurs =
      !another &&
      !only.description &&
      only.catalogItemId === itemId &&
      (await api.isOurAccount(only.createdBy));
    return isOurs ? { handle: only.id, madeId: only.id } : 'cannot-tell';
  },

  async findAll(api, { name, projectId, itemId }, { marker, sendBy }) {
    const named = await api.list('/deployment/api/deployments', Deployment, { name, projects: projectId });
    const made: Made[] = [];
    for (const { id, description, catalogItemId, createdAt, createdBy } of named) {
      // Without a marker, one that the same account asked for later on is somebody's own attempt.
      const isOfThatTime = !!createdAt && Math.abs(secondsBetween(sendBy, createdAt)) < RESENT_WITHIN_SECONDS;
      const isOurs = description
        ? description.includes(marker)
        : isOfThatTime && catalogItemId === itemId && (await api.isOurAccount(createdBy));
      if (isOurs) made.push({ handle: id, madeId: id });
    }
    return made;
  },

  async follow(api, _, deploymentId) {
    const request = await creationOf(api, deploymentId);
    return request ? followRequest(api, request) : { state: 'unseen' };
  },

  async stop(api, _, deploymentId) {
    const request = await creationOf(api, deploymentId);
    if (!request) throw new TryLater('busy', `Deployment ${deploymentId} is too new to be cancelled.`);
    await stopRequest(api, request.id);
  },
});
