// vRA's own word on what a request would do. Only the blueprint service has it, as a request that only plans.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Inputs } from '../../../../model/fields.ts';
import { TryLater } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import { unlessRefused, type Vra8Api } from '../api.ts';
import { BlueprintRequest, type Deployment } from '../wire.ts';

const REQUESTS = '/blueprint/api/blueprint-requests';
/** Admission waits for the plan, so this is all the time that it gets. */
const PAUSES_MS = [0, 500, 1000, 1500, 2000];

const Properties = z.record(z.string(), z.unknown()).default({});
const PlanLine = z.object({
  resourceName: z.string().default('a resource'),
  resourceType: z.string().optional(),
  resourceReason: z.string().optional(),
  oldProperties: Properties,
  newProperties: Properties,
});
export type PlanLine = z.infer<typeof PlanLine>;

const Plan = z.object({ resources: z.array(PlanLine).optional() });
const Draft = z.object({ updatedAt: z.string().default('') });

/** Answers nothing where there is no plan to be had. */
export type Planner = (inputs: Inputs) => Promise<PlanLine[] | undefined>;

export function plannerFor(api: Vra8Api, deployment: Deployment): Planner {
  return (inputs) => askForPlan(api, deployment, inputs).catch(unlessBusy).catch(unlessRefused);
}

function unlessBusy(error: unknown): undefined {
  if (error instanceof TryLater && error.why === 'busy') return undefined;
  throw error;
}

async function askForPlan(api: Vra8Api, deployment: Deployment, inputs: Inputs) {
  if (!(await hasItsBlueprint(api, deployment))) return undefined;
  const { id: deploymentId, projectId, blueprintId, blueprintVersion } = deployment;
  return planOf(api, { deploymentId, projectId, blueprintId, blueprintVersion, inputs });
}

export interface NewDeployment {
  projectId: string;
  deploymentName: string;
  blueprintId: string;
  blueprintVersion?: string;
  inputs: Inputs;
}

/** A plan with no lines says nothing, since every template makes something. */
export async function planNewDeployment(api: Vra8Api, order: NewDeployment): Promise<PlanLine[] | undefined> {
  const plan = await planOf(api, order).catch(unlessBusy).catch(unlessRefused);
  return plan?.length ? plan : undefined;
}

async function planOf(api: Vra8Api, order: object) {
  const json = { ...order, plan: true };
  const { id } = await api.change({ method: 'POST', path: REQUESTS, json }, BlueprintRequest);

  for (const milliseconds of PAUSES_MS) {
    if (milliseconds > 0) await api.pause(milliseconds);
    const status = (await api.get(REQUESTS + path`/${id}`, BlueprintRequest))?.status;
    if (status === 'FAILED' || status === 'CANCELLED') break;
    if (status === 'FINISHED')
      return (await api.get(REQUESTS + path`/${id}/resources-plan`, Plan, { expand: true }))?.resources;
  }
  return undefined;
}

/** A draft that has been edited since is not what the deployment was made from, so its plan would be of something else. */
async function hasItsBlueprint(
  api: Vra8Api,
  { blueprintId = '', blueprintVersion, createdAt = '' }: Deployment,
) {
  if (!z.guid().safeParse(blueprintId).success) return false;
  if (blueprintVersion) return true;
  const draft = await api.get(path`/blueprint/api/blueprints/${blueprintId}`, Draft);
  return draft !== undefined && Date.parse(draft.updatedAt) <= Date.parse(createdAt);
}

export function changedProperties({ oldProperties, newProperties }: PlanLine): string[] {
  return Object.keys({ ...oldProperties, ...newProperties }).filter(
    (name) => !isDeepStrictEqual(oldProperties[name], newProperties[name]),
  );
}
