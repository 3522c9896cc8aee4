// What the person who confirms a request, and the one who approves it, were shown that it would lose.
import type { Plan, PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { absent } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { isConvergence } from '../../rules/goals/index.ts';
import { checkLosesNoMore, lossesIn, lossesShownBy } from '../../rules/plan/losses.ts';
import { describeAll } from '../../rules/plan/lines.ts';
import { planOf } from './consent.ts';
import { validateConvergence } from './convergence.ts';
import { changesOf } from './planned-changes.ts';
import type { OperationRequest, ValidatedRequest } from './validate.ts';
import { decryptPayload } from '../store/payload.ts';
import { goalGiven } from './preview.ts';
import type { Services } from '../services.ts';

type Shown = Pick<OperationRecord, 'confirmedLosses' | 'approvedLosses'>;

export async function lossesShown(
  services: Services,
  operationRequest: OperationRequest,
  validated: ValidatedRequest,
  waits: boolean,
): Promise<Shown> {
  const { request, confirmedLosses: earlier, scheduledTask } = operationRequest;
  // An apply's own id binds all of its plan, and is checked with its consents.
  const { planId = request.action !== 'apply' && 'planId' in request ? request.planId : undefined } =
    operationRequest;
  if (!planId && !(waits && validated.deletes)) return { confirmedLosses: earlier };

  const { id } = validated.record;
  const changes = scheduledTask
    ? changesByRecord(services, validated)
    : await foreseeableChanges(services, validated);
  const confirmedLosses = planId ? lossesShownBy(planId, id, changes) : earlier;
  checkLosesNoMore(validated.record, changes, confirmedLosses, 'Nothing was done.', {
    kind: 'plan-again',
    params: {},
  });
  return { confirmedLosses, approvedLosses: waits && validated.deletes ? lossesIn(id, changes) : undefined };
}

/** The tick calls no platform. What it cannot foresee, the approver is shown when the time comes. */
function changesByRecord(services: Services, validated: ValidatedRequest): PlannedChange[] {
  try {
    return describeAll(goalGiven(services, validated, validated.record.observed.latest ?? absent).flat());
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** A request may name what an operation ahead of it has yet to make. */
async function foreseeableChanges(services: Services, validated: ValidatedRequest): Promise<PlannedChange[]> {
  return changesOf(services, validated).catch((error: unknown) => {
    if (error instanceof Refusal && validated.record.work.queue.length > 0) return [];
    throw error;
  });
}

/** The plan of a request that waits for an approver, going by the platform as it is now. */
export async function planAgain(
  services: Services,
  record: DeploymentRecord,
  operation: OperationRecord,
): Promise<{ plan: Plan; validated: ValidatedRequest }> {
  const { rootOperationId, deletes } = operation;
  const validated: ValidatedRequest = {
    record,
    payload: await decryptPayload(services, operation),
    rootOperationId,
    deletes,
  };
  const { request } = validated.payload;
  if (isConvergence(request)) validated.convergent = await validateConvergence(services, validated, request);
  return { plan: planOf(validated, await foreseeableChanges(services, validated)), validated };
}
