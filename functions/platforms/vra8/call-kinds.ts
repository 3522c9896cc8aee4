import type { Note } from '../../../model/observation.ts';
import type { CallKind } from './call-kind.ts';
import { requestCatalogItem } from './catalog.ts';
import { runAction } from './day2.ts';
import { deleteDeployment } from './deletion.ts';

/** The names are stored with each call. */
const callKinds = { catalog: requestCatalogItem, action: runAction, deletion: deleteDeployment };
type KindName = keyof typeof callKinds;

export type Order = {
  [Name in KindName]: { kind: Name } & Parameters<(typeof callKinds)[Name]['prepare']>[1];
}[KindName];

export function callKind(name: unknown): CallKind<unknown, Note> {
  return callKinds[name as KindName];
}
