// What teams add to the checks of a request. They are made at admission, and again at an approval.
import type { Request } from '../../../model/actions.ts';
import { Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { usageOf } from '../../rules/teams/usage.ts';
import { type ValidatedRequest, growthBy } from '../admission/validate.ts';
import { reserve } from './quotas.ts';
import type { Services } from '../services.ts';

export function reserveFor(
  services: Services,
  operationId: string,
  validated: ValidatedRequest,
): Promise<void> {
  const keeps = definitionOf(validated.payload.request.action).namesEndState
    ? usageOf(validated.record)
    : undefined;
  return reserve(services, operationId, { ...growthBy(validated), keeps });
}

/** It would hold the queue for days. On the same deployment, what it waits for would then queue behind it for ever. */
export async function checkFollowsNothingPending({ store }: Services, request: Request): Promise<void> {
  const earlier = 'after' in request && request.after ? await store.operations.get(request.after) : undefined;
  const record = earlier?.lapsesAt ? await store.deployments.get(earlier.deployment) : undefined;
  if (!earlier || !record?.work.pending.some(({ id }) => id === earlier.id)) return;
  throw new Refusal(
    'wrong-state',
    `This is to follow operation ${earlier.id}, which waits for an approver. Try again once that is approved.`,
  );
}
