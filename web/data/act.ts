import type { ActionRequest, Deployment, Operation } from '../../client/index.ts';
import { api } from './api.ts';
import { once } from './idempotency.ts';

/** Asks for an action on the deployment that is on the screen, and never on a later holder of its name. */
export function act({ name, id }: Deployment, request: ActionRequest, planId?: string): Promise<Operation> {
  // The plan is no part of what is repeated, since a request whose answer was lost has changed it.
  return once(id, request, (idempotencyKey) =>
    api.act(name, { ...request, planId }, { idempotencyKey, ifMatch: id }),
  );
}
