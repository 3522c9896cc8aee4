// Creating, updating and deleting a deployment, for the catalog, blueprint and deployment services alike.
import { acceptInputs, withSecretsHidden } from './inputs.ts';
import { startLease } from './leases.ts';
import { refuse } from './protocol.ts';
import type { Deployment, Json, VraRequest } from './records.ts';
import type { Vra } from './state.ts';
import { applyTemplate, type Template } from './templates.ts';
import { keepReadsBehind } from './views.ts';
import { refuseIfBusy, startRequest } from './work.ts';

export interface Started {
  deployment: Deployment;
  request: VraRequest;
}

type Order = Pick<Deployment, 'description' | 'projectId' | 'source' | 'createdBy'> & {
  name: unknown;
  inputs: unknown;
};

export function startCreation(vra: Vra, template: Template, { name, ...order }: Order): Started {
  if (typeof name !== 'string' || name === '') refuse(400, 'A deployment name is required.');
  if (vra.refusesName(name)) refuse(400, 'Deployment name already exists.');

  const inputs = acceptInputs(template.schema, order.inputs);
  const shown = withSecretsHidden(vra, template.schema, inputs);
  const deployment = vra.addDeployment({ ...order, name, template, inputs: shown });
  startLease(vra, deployment);
  const request = startRequest(vra, deployment, {
    name: 'Create',
    requestedBy: order.createdBy,
    inputs: shown,
    phase: 'CREATE',
    perform: () => applyTemplate(vra, deployment, template, inputs),
  });
  return { deployment, request };
}

export function startUpdate(
  vra: Vra,
  deployment: Deployment,
  template: Template,
  given: unknown,
  requestedBy: string,
): VraRequest {
  refuseIfBusy(deployment);
  const kept = vra.switches.updateKeepsOmittedInputs ? deployment.inputs : {};
  const inputs = acceptInputs(template.schema, { ...kept, ...(given as Json | undefined) });
  // Echoed from now on, whatever becomes of the request.
  deployment.inputs = withSecretsHidden(vra, template.schema, inputs);
  return startRequest(vra, deployment, {
    name: 'Update',
    actionId: 'Deployment.Update',
    requestedBy,
    inputs: deployment.inputs,
    phase: 'UPDATE',
    perform() {
      keepReadsBehind(vra, deployment);
      return applyTemplate(vra, deployment, template, inputs);
    },
  });
}

export function startDeletion(
  vra: Vra,
  deployment: Deployment,
  requestedBy: string,
  actionId?: string,
): VraRequest {
  refuseIfBusy(deployment);
  return startRequest(vra, deployment, {
    name: 'Delete',
    actionId,
    requestedBy,
    phase: 'DELETE',
    perform() {
      vra.empty(deployment);
      vra.world.after(vra.switches.deletedDeploymentLingersMs, () => vra.removeDeployment(deployment));
      return undefined;
    },
  });
}
