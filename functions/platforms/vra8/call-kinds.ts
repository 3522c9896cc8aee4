import type { AdapterData } from '../../../model/observation.ts';
import type { PlannedCall } from '../../lifecycle/ports/adapter.ts';
import type { CallKind } from './call-kind.ts';
import { createDeployment, makeObject, operate } from './iaas/calls.ts';
import { requestBlueprint } from './templated/blueprint.ts';
import { requestCatalogItem } from './templated/catalog.ts';
import { runAction } from './templated/day2.ts';
import { deleteDeployment } from './templated/deletion.ts';

/** The names are stored with each call. */
const callKinds = {
  catalog: requestCatalogItem,
  blueprint: requestBlueprint,
  action: runAction,
  deletion: deleteDeployment,
  'iaas-deployment': createDeployment,
  make: makeObject,
  operation: operate,
};
type KindName = keyof typeof callKinds;

export type Order = {
  [Name in KindName]: { kind: Name } & Parameters<(typeof callKinds)[Name]['prepare']>[1];
}[KindName];

export type Call = PlannedCall<Order>;

export function callKind(name: unknown): CallKind<unknown, AdapterData> {
  return callKinds[name as KindName];
}
