// Which actions a resource offers. One that cannot run is simply absent.
import type { Action } from './action.ts';
import { deploymentActions, destroyDeployment } from './deployment-actions.ts';
import { machineActions } from './machine-actions.ts';
import { reconfigureActions } from './reconfigure.ts';
import { isDeployment, isMachine, type Json, type Resource } from './records.ts';
import { snapshotActions } from './snapshots.ts';
import type { Vra } from './state.ts';

export function actionsOf(resource: Resource): Action[] {
  if (isMachine(resource)) return [...machineActions, ...reconfigureActions, ...snapshotActions];
  return isDeployment(resource) ? deploymentActions : [];
}

export function offeredOn(vra: Vra, resource: Resource): Action[] {
  const { withheldActions, secondRequest } = vra.switches;
  if (secondRequest === 'refused' && vra.isBusy(resource)) return [];
  const { isExpired } = vra.deploymentOf(resource);
  return actionsOf(resource).filter(
    (action) =>
      (action.fits?.(resource, vra) ?? true) &&
      (!isExpired || ['Change Lease', 'Destroy'].includes(action.name)) &&
      !withheldActions.some((end) => action.binding.endsWith(end)),
  );
}

export function actionList(vra: Vra, resource: Resource): Json[] {
  const actions = offeredOn(vra, resource).map((action) => ({
    id: vra.actionIdOf(action.binding),
    name: action === destroyDeployment ? vra.switches.destroyName : action.name,
    type: 'ACTION',
    bindingId: action.binding,
    hasForm: action.form !== undefined,
  }));
  const console = { name: 'Connect to Remote Console', type: 'EXTENSION', bindingId: null, hasForm: false };
  return isMachine(resource) ? [...actions, { id: vra.actionIdOf('console'), ...console }] : actions;
}
