// What a request would come to, going by the record or by the platform as it is now.
import { absent, type Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { changesIn, type Phase } from '../../rules/goals/change.ts';
import { wholeGoalOf } from '../../rules/goals/index.ts';
import { checkStrangersWereShown } from '../../rules/goals/removing.ts';
import { withInventory } from '../../rules/inventory/inventory.ts';
import type { Examined } from './validate.ts';
import type { Outlook } from '../ports/adapter.ts';
import { adapterFor, type Services } from '../services.ts';
import { situationOf } from '../step/goal-context.ts';

/** A dry run is examined under this id, in place of an operation's. */
export const DRY_RUN = 'dry-run';

export function goalGiven(
  services: Services,
  { record, order, origin }: Examined,
  latest: Observation,
): Phase[] {
  return wholeGoalOf(
    order.request,
    situationOf(record, adapterFor(services, record), { origin, lookups: order.lookups, latest }),
  );
}

/** Refuses now what would fail at the first step. The record may be stale, so the platform has the last word. */
export async function foresee(services: Services, examined: Examined): Promise<Outlook | undefined> {
  const { queue, observed, inventory, listsMachines } = examined.record;
  if (!observed && inventory.length + queue.length > 0) return undefined;
  // Operations ahead of this one may change what is there.
  const isCertain = queue.length === 0;
  const given = (seen: Observation) => {
    if (examined.origin !== DRY_RUN) checkStrangersWereShown(examined.order.request, seen, listsMachines);
    return { seen, isCertain, changes: changesIn(goalGiven(services, examined, seen)) };
  };
  try {
    return given(observed ?? absent);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return isCertain ? given(await lookAt(services, examined)) : undefined;
  }
}

export async function lookAt(services: Services, { record, order }: Examined): Promise<Observation> {
  if (record.inventory.length === 0) return absent;
  const seen = await adapterFor(services, record).observe({
    snapshots: definitionOf(order.request.action).readsSnapshots,
  });
  return withInventory(seen, record);
}
