import type { PlannedCall } from '../../lifecycle/ports/adapter.ts';
import type { RequestIn } from '../call-kind.ts';
import { createDeployment, operate } from './iaas/calls.ts';
import { makeObject } from './iaas/making.ts';
import { requestBlueprint } from './templated/blueprint.ts';
import { requestCatalogItem } from './templated/catalog.ts';
import { runAction } from './templated/day2.ts';
import { deleteDeployment } from './templated/deletion.ts';

/** The names are stored with each call. */
export const callKinds = {
  catalog: requestCatalogItem,
  blueprint: requestBlueprint,
  action: runAction,
  deletion: deleteDeployment,
  'iaas-deployment': createDeployment,
  make: makeObject,
  operation: operate,
};

export type PlatformRequest = RequestIn<typeof callKinds>;
export type Call = PlannedCall<PlatformRequest>;
