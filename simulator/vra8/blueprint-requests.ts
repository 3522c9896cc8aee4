import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { versionsOf } from './blueprints.ts';
import { deploymentWith } from './deployments.ts';
import { acceptInputs, withSecretsHidden } from './inputs.ts';
import { planOf } from './plans.ts';
import { visibleProjects } from './projects.ts';
import { page, parsedBody, refuse, type Routes, timestamp } from './protocol.ts';
import { startCreation, startDeletion, type Started, startUpdate } from './provisioning.ts';
import type { Json } from './records.ts';
import { type Blueprint, blueprints, orgId } from './seed.ts';
import type { Vra } from './state.ts';

const Order = z.object({
  blueprintId: z.string().optional(),
  blueprintVersion: z.string().optional(),
  deploymentId: z.string().optional(),
  deploymentName: z.string().optional(),
  projectId: z.string().optional(),
  description: z.string().optional(),
  reason: z.string().optional(),
  inputs: z.looseObject({}).optional(),
  plan: z.boolean().optional(),
  simulate: z.boolean().optional(),
  destroy: z.boolean().optional(),
});
type Order = z.infer<typeof Order>;

interface BlueprintRequest {
  id: string;
  /** What the answers repeat. */
  fields: Json;
  started?: Started;
  /** Why it failed before there was a deployment. */
  refusal?: string;
  plan?: { resources: Json[]; readsLeft: number };
}

const statusWords: Record<string, string> = {
  PENDING: 'CREATED',
  SUCCESSFUL: 'FINISHED',
  FAILED: 'FAILED',
  APPROVAL_REJECTED: 'FAILED',
  ABORTED: 'CANCELLED',
};

export function addBlueprintRequestRoutes(app: Routes, vra: Vra): void {
  const base = '/blueprint/api/blueprint-requests';
  const requests = new Map<string, BlueprintRequest>();
  const requestWith = (id: string) => requests.get(id) ?? refuse(404, 'Blueprint request not found.');

  app.post(base, async (c) => {
    const order = await parsedBody(c, Order);
    const { deploymentId, inputs = {}, ...repeated } = order;
    const blueprint = blueprints.find(({ id }) => id === order.blueprintId);
    const start = starterFor(vra, order, blueprint, c.var.user);
    const shown = blueprint && withSecretsHidden(vra, blueprint.schema, inputs);
    const request: BlueprintRequest = {
      id: vra.world.uuid(),
      fields: {
        ...repeated,
        inputs: shown,
        orgId,
        createdBy: c.var.user,
        createdAt: timestamp(vra.world.now),
      },
    };
    try {
      request.started = start();
      if (order.plan && blueprint) {
        const deployment = vra.deployments.get(deploymentId ?? '');
        const resources = planOf(vra, deployment, blueprint, acceptInputs(blueprint.schema, inputs));
        request.plan = { resources, readsLeft: vra.switches.planRunsForReads };
      }
    } catch (error) {
      // What the other services refuse, this one accepts and reports as failed.
      if (!(error instanceof HTTPException)) throw error;
      request.refusal = error.message;
    }
    requests.set(request.id, request);
    if (request.plan) return c.json({ ...view(request), status: 'CREATED' }, 202);
    return c.json(view(request), request.started ? 202 : 201);
  });

  app.get(base, (c) => {
    const wanted = c.req.query('deploymentId');
    const matching = [...requests.values()].filter(
      ({ started }) => !wanted || started?.deployment.id === wanted,
    );
    return c.json(page(vra, c, matching.map(view)));
  });

  app.get(`${base}/:id`, (c) => {
    const request = requestWith(c.req.param('id'));
    const answer = view(request);
    if (request.plan?.readsLeft) request.plan.readsLeft--;
    return c.json(answer);
  });

  app.get(`${base}/:id/resources-plan`, (c) => {
    const { plan } = requestWith(c.req.param('id'));
    return c.json({ resources: plan?.readsLeft === 0 ? plan.resources : [] });
  });

  app.post(`${base}/:id/actions/cancel`, (c) => {
    requestWith(c.req.param('id')).started?.request.abort();
    return c.body(null, 200);
  });
}

function view({ id, fields, started, refusal, plan }: BlueprintRequest): Json {
  if (refusal)
    return {
      ...fields,
      id,
      status: 'FAILED',
      failureMessage: refusal,
      validationMessages: [{ type: 'ERROR', message: refusal }],
    };
  if (!started) return { ...fields, id, status: plan?.readsLeft ? 'STARTED' : 'FINISHED' };
  const { deployment, request } = started;
  const status = statusWords[request.status] ?? 'STARTED';
  return { ...fields, id, status, deploymentId: deployment.id, failureMessage: request.details };
}

/** Refuses an order that names something unknown, and otherwise answers with how to start it. */
function starterFor(
  vra: Vra,
  order: Order,
  blueprint: Blueprint | undefined,
  user: string,
): () => Started | undefined {
  const { blueprintVersion, deploymentId, deploymentName: name, description, inputs } = order;
  const isDryRun = order.plan === true || order.simulate === true;
  const deployment = deploymentId === undefined ? undefined : deploymentWith(vra, deploymentId, 400);
  if (order.destroy) {
    if (!deployment) refuse(400, 'A deployment id is required.');
    return () => (isDryRun ? undefined : { deployment, request: startDeletion(vra, deployment, user) });
  }

  if (!blueprint) refuse(400, 'Blueprint not found.');
  if (blueprintVersion !== undefined && !versionsOf(vra, blueprint).includes(blueprintVersion))
    refuse(400, 'Version not found.');
  const { projectId } = blueprint;
  if (
    (deployment ?? order).projectId !== projectId ||
    !visibleProjects(vra).some(({ id }) => id === projectId)
  )
    refuse(403, 'The blueprint is not shared with this project.');

  const source = { blueprintId: blueprint.id, blueprintVersion };
  return () => {
    if (isDryRun) {
      acceptInputs(blueprint.schema, inputs);
      return undefined;
    }
    if (!deployment)
      return startCreation(vra, blueprint, { name, description, projectId, source, inputs, createdBy: user });
    const request = startUpdate(vra, deployment, blueprint, inputs, user);
    Object.assign(deployment, { source, template: blueprint });
    return { deployment, request };
  };
}
