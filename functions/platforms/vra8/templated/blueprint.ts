import * as z from 'zod';
import { invalidInput, problem, Refusal } from '../../../../model/problem.ts';
import type { DeploymentSpec } from '../../../../model/spec.ts';
import { type Checked, type Made, TryLater } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import { InputSchema, typeInputs } from '../../../rules/input-schema.ts';
import { pickByName } from '../../pick.ts';
import type { Vra8Api } from '../api.ts';
import { defineCall } from '../call-kind.ts';
import { BlueprintRequest, CatalogItem, Deployment } from '../wire.ts';
import { checkNameIsFree, type SourceRequest } from './catalog.ts';
import { creationOf, followRequest } from './requests.ts';

const REQUESTS = '/blueprint/api/blueprint-requests';

export function listBlueprints(api: Vra8Api, projectId: string) {
  return api.list('/blueprint/api/blueprints', CatalogItem, { projects: projectId, $orderby: 'name asc' });
}

export async function blueprintSchemaOf(api: Vra8Api, id: string, version?: string): Promise<InputSchema> {
  if (!version) return api.require(path`/blueprint/api/blueprints/${id}/inputs-schema`, InputSchema);
  const schema = await api.get(
    path`/blueprint/api/blueprints/${id}/versions/${version}/inputs-schema`,
    InputSchema,
  );
  if (schema) return schema;
  throw invalidInput({
    path: 'blueprint.version',
    message: `There is no version "${version}". Leave it out for the current draft.`,
  });
}

export async function checkBlueprintRequest(
  api: Vra8Api,
  { name, version, inputs: given = {} }: NonNullable<DeploymentSpec['blueprint']>,
  project: { id: string; name: string },
): Promise<Checked> {
  const { id } = pickByName(await listBlueprints(api, project.id), {
    name,
    what: `blueprint in ${project.name}`,
    field: 'blueprint.name',
  });
  const { inputs, secrets } = typeInputs(await blueprintSchemaOf(api, id, version), given, [
    'blueprint',
    'inputs',
  ]);
  return { admissionData: { sourceId: id, version, inputs }, secrets };
}

function failureOf(
  api: Vra8Api,
  { id, status, failureMessage = 'The platform gave no reason.' }: z.infer<typeof BlueprintRequest>,
) {
  if (status === 'CANCELLED')
    return problem('cancelled', `Blueprint request ${id} was cancelled on ${api.name}.`);
  return status === 'FAILED'
    ? problem(
        'platform-failed',
        `Blueprint request ${id} failed on ${api.name}: ${failureMessage.slice(0, 2000)}`,
      )
    : undefined;
}

async function firstRequestOn(api: Vra8Api, deploymentId: string): Promise<string | undefined> {
  return (await api.list(REQUESTS, BlueprintRequest, { deploymentId, $orderby: 'createdAt asc' }))[0]?.id;
}

export const requestBlueprint = defineCall({
  recoveryKeys: z.object({ name: z.string(), projectId: z.string() }),

  async prepare(api, request: SourceRequest) {
    await checkNameIsFree(api, request.name);
    return { request, recoveryKeys: { name: request.name, projectId: request.projectId } };
  },

  async submit(api, { name, projectId, sourceId, version, inputs }, { marker, sendBy }) {
    const json = {
      blueprintId: sourceId,
      blueprintVersion: version,
      deploymentName: name,
      projectId,
      description: marker,
      inputs,
    };
    const request = await api.change({ method: 'POST', path: REQUESTS, json, sendBy }, BlueprintRequest);
    // A 2xx can be a failure that made nothing.
    const failure = request.deploymentId ? undefined : failureOf(api, request);
    if (failure) throw Refusal.from(failure);
    return { handle: request.id, madeId: request.deploymentId };
  },

  async find(api, { name, projectId }, { marker }) {
    const named = await api.list('/deployment/api/deployments', Deployment, { name, projects: projectId });
    const ours = named.find(({ description }) => description?.includes(marker));
    if (!ours) return 'not-there';
    const handle = await firstRequestOn(api, ours.id);
    return handle ? { handle, madeId: ours.id } : 'cannot-tell';
  },

  async findAll(api, { name, projectId }, { marker }) {
    const named = await api.list('/deployment/api/deployments', Deployment, { name, projects: projectId });
    const made: Made[] = [];
    for (const { id: madeId } of named.filter(({ description }) => description?.includes(marker))) {
      const handle = await firstRequestOn(api, madeId);
      if (!handle) throw new TryLater('busy', `The request that made ${madeId} is not listed yet.`);
      made.push({ handle, madeId });
    }
    return made;
  },

  async follow(api, _, id) {
    const request = await api.get(REQUESTS + path`/${id}`, BlueprintRequest);
    if (!request) return { state: 'unseen' };
    const { status: platformStatus, deploymentId: madeId } = request;
    const error = failureOf(api, request);
    // Only the deployment's own request tells of an approval or a rejection, and has the outputs.
    const creation = madeId ? await creationOf(api, madeId) : undefined;
    const progress = creation && followRequest(api, creation);
    if (progress && (progress.state === 'failed' || !error)) return { ...progress, madeId };

    const about = { requestId: id, platformStatus, madeId };
    return error
      ? { state: 'failed', error, madeIsHidden: madeId !== undefined && !creation, ...about }
      : { state: platformStatus === 'FINISHED' ? 'succeeded' : 'running', ...about };
  },

  async stop(api, _, id) {
    await api.change({ method: 'POST', path: REQUESTS + path`/${id}/actions/cancel` }, z.unknown());
  },
});
