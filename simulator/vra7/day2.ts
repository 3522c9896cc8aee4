// Asking for an action: list, template, request.
import type { Context } from 'hono';
import * as z from 'zod';
import type { Action } from './action.ts';
import { actionList, actionsOf, offeredOn } from './offers.ts';
import { bodyOf, type Caller, codes, CONSUMER, Filled, refuse, type Routes } from './protocol.ts';
import { isMachine, type Json, type Request, type Resource } from './records.ts';
import { locationOf } from './requests.ts';
import { resourceAt } from './resources.ts';
import { REFERENCE, snapshotValues, ValuesQuery } from './snapshots.ts';
import type { Vra } from './state.ts';
import { openRequest, submit, type Work } from './work.ts';

const TYPE = 'com.vmware.vcac.catalog.domain.request.CatalogResourceRequest';
const ACTIONS = `${CONSUMER}/resources/:id/actions`;

const ActionRequest = Filled.extend({ type: z.literal(TYPE), resourceId: z.string(), actionId: z.string() });

export function addDay2Routes(app: Routes, vra: Vra): void {
  function offerAt(c: Context): { resource: Resource; action: Action; actionId: string } {
    const [resource, actionId = ''] = [resourceAt(vra, c), c.req.param('action')];
    const action = actionsOf(resource).find(({ binding }) => vra.actionIdOf(binding) === actionId);
    if (!action) refuse(500, 'System exception.', codes.system);
    if (!offeredOn(vra, resource).includes(action))
      refuse(vra.switches.absentActionStatus, `${action.name} is not available for ${resource.name}.`);
    return { resource, action, actionId };
  }

  async function requestAction(c: Context<Caller>): Promise<Request> {
    const body = await bodyOf(c, ActionRequest);
    const { resource, action, actionId } = offerAt(c);
    if (body.resourceId !== resource.id || body.actionId !== actionId)
      refuse(400, 'The request is for another resource or action.');
    const draft = {
      user: c.get('user'),
      group: vra.deploymentOf(resource).group,
      about: { resource, action: { id: actionId, name: action.name } },
      description: body.description,
      reasons: vra.switches.release === '7.0' ? null : body.reasons,
      data: body.data,
    };
    if (!vra.isBusy(resource)) return submit(vra, draft, workOf(vra, resource, action, body.data));
    const second = openRequest(vra, draft);
    vra.end(second, 'PROVIDER_FAILED', 'Another operation is in progress on the deployment.');
    return second;
  }

  app.get(ACTIONS, (c) => {
    const listsNone = vra.switches.destroyedListsNoActions && vra.destroyedIds.has(c.req.param('id'));
    return c.json({ links: [], content: listsNone ? [] : actionList(vra, resourceAt(vra, c)) });
  });

  app.get(`${ACTIONS}/:action/requests/template`, (c) => {
    const { resource, action, actionId } = offerAt(c);
    return c.json({
      type: TYPE,
      resourceId: resource.id,
      actionId,
      description: null,
      ...(vra.switches.release !== '7.0' && { reasons: null }),
      data: action.form?.(resource, vra) ?? { description: null, reasons: null },
    });
  });

  app.post(`${ACTIONS}/:action/requests`, async (c) => c.body(null, 201, locationOf(await requestAction(c))));

  app.post(`${ACTIONS}/:action/forms/request/${REFERENCE}/values`, async (c) => {
    const query = await bodyOf(c, ValuesQuery);
    const { resource, action } = offerAt(c);
    const hasField = REFERENCE in (action.form?.(resource, vra) ?? {});
    return hasField && isMachine(resource) ? c.json(snapshotValues(resource, query)) : c.notFound();
  });
}

/** An action's own work, and what happens around that of any action. */
function workOf(vra: Vra, resource: Resource, action: Action, data: Json): Work {
  const work = action.work(resource, vra, data);
  return {
    ...work,
    kind: action.binding,
    wrapUp() {
      if (!isMachine(resource)) return;
      const until = vra.world.now + vra.switches.readLagMs;
      Object.assign(resource, {
        stale: { until, machine: { ...resource, stale: undefined } },
        transition: undefined,
      });
    },
    finish(request) {
      work.finish(request);
      if (vra.switches.actionsOverwriteDescription && !isMachine(resource))
        resource.description = request.description;
    },
  };
}
