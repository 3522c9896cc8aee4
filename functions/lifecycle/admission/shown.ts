// What the person who confirms a request, and the one who approves it, were shown that it would lose.
import type { Plan, PlannedChange } from '../../../model/api.ts';
import { absent } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord, OperationRecord } from '../../../model/records.ts';
import { isConvergence } from '../../rules/goals/index.ts';
import { checkLosesNoMore, lossesIn, lossesShownBy } from '../../rules/plan/losses.ts';
import { describeAll } from '../../rules/plan/lines.ts';
import { planOf } from './consent.ts';
import { examineConvergence } from './convergence.ts';
import { type Application, changesOf, type Examined } from './validate.ts';
import { openOrder } from '../store/payload.ts';
import { goalGiven } from './preview.ts';
import type { Services } from '../services.ts';

type Shown = Pick<OperationRecord, 'confirmedLosses' | 'approvedLosses'>;

export async function lossesShown(
  services: Services,
  application: Application,
  examined: Examined,
  waits: boolean,
): Promise<Shown> {
  const { request, confirmedLosses: earlier, duty } = application;
  // An apply's own id binds all of its plan, and is checked with its consents.
  const { planId = request.action !== 'apply' && 'planId' in request ? request.planId : undefined } =
    application;
  if (!planId && !(waits && examined.deletes)) return { confirmedLosses: earlier };

  const { id } = examined.record;
  const changes = duty ? changesByRecord(services, examined) : await foreseeableChanges(services, examined);
  const confirmedLosses = planId ? lossesShownBy(planId, id, changes) : earlier;
  checkLosesNoMore(id, changes, confirmedLosses, 'Nothing was done. Plan again.');
  return { confirmedLosses, approvedLosses: waits && examined.deletes ? lossesIn(id, changes) : undefined };
}

/** The tick calls no platform. What it cannot foresee, the approver is shown when the time comes. */
function changesByRecord(services: Services, examined: Examined): PlannedChange[] {
  try {
    return describeAll(goalGiven(services, examined, examined.record.observed ?? absent).flat());
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** A request may name what an operation ahead of it has yet to make. */
async function foreseeableChanges(services: Services, examined: Examined): Promise<PlannedChange[]> {
  return changesOf(services, examined).catch((error: unknown) => {
    if (error instanceof Refusal && examined.record.queue.length > 0) return [];
    throw error;
  });
}

/** The plan of a request that waits for an approver, going by the platform as it is now. */
export async function planAgain(
  services: Services,
  record: DeploymentRecord,
  operation: OperationRecord,
): Promise<{ plan: Plan; examined: Examined }> {
  const { origin, deletes } = operation;
  const examined: Examined = { record, order: await openOrder(services, operation), origin, deletes };
  const { request } = examined.order;
  if (isConvergence(request)) examined.convergent = await examineConvergence(services, examined, request);
  return { plan: planOf(examined, await foreseeableChanges(services, examined)), examined };
}
