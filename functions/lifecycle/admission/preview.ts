// What a request would come to, going by the record or by the platform as it is now.
import { absent, type Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { purposeOf } from '../../actions/index.ts';
import { changesIn, type Phase } from '../../rules/goals/change.ts';
import { wholeGoalOf } from '../../rules/goals/index.ts';
import { checkStrangersWereShown } from '../../rules/goals/removing.ts';
import { withInventory } from '../../rules/inventory/inventory.ts';
import type { ValidatedRequest } from './validate.ts';
import type { Preview } from '../ports/adapter.ts';
import { adapterFor, type Services } from '../services.ts';
import { goalContextOf } from '../step/goal-context.ts';

/** A dry run is validated under this id, in place of an operation's. */
export const DRY_RUN = 'dry-run';

export function goalGiven(
  services: Services,
  { record, payload, rootOperationId }: ValidatedRequest,
  latest: Observation,
): Phase[] {
  return wholeGoalOf(
    payload.request,
    goalContextOf(record, { rootOperationId, lookups: payload.lookups, latest }),
  );
}

/** Refuses now what would fail at the first step. The record may be stale, so the platform has the last word. */
export async function foresee(services: Services, validated: ValidatedRequest): Promise<Preview | undefined> {
  const { listsMachines, work, observed } = validated.record;
  if (!observed.latest && observed.inventory.length + work.queue.length > 0) return undefined;
  // Operations ahead of this one may change what is there.
  const isCertain = work.queue.length === 0;
  const given = (seen: Observation) => {
    if (validated.rootOperationId !== DRY_RUN)
      checkStrangersWereShown(validated.payload.request, seen, listsMachines);
    const goal = goalGiven(services, validated, seen);
    return { seen, isCertain, changes: changesIn(goal), needs: goal.flat() };
  };
  try {
    return given(observed.latest ?? absent);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return isCertain ? given(await lookAt(services, validated)) : undefined;
  }
}

export async function lookAt(
  services: Services,
  { record, payload }: ValidatedRequest,
): Promise<Observation> {
  if (record.observed.inventory.length === 0) return absent;
  const seen = await adapterFor(services, record).observe(purposeOf(payload.request.action));
  return withInventory(seen, record);
}
