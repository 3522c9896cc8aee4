import { absent, type Observation } from '../../../model/observation.ts';
import { definitionOf } from '../../actions/index.ts';
import { recordMade, recordObservation } from '../../rules/inventory/inventory.ts';
import { platformIdOf } from '../../rules/status/status.ts';
import { secondsBetween } from '../../rules/time.ts';
import { claimMade, signForNewDisks } from '../endpoints/claims.ts';
import { reading } from './reach.ts';
import type { Turn } from './context.ts';

/** Stages that follow one another without a call or a wait between them share one look. */
const LOOK_LASTS_SECONDS = 5;

/** Observes the deployment and records what is there. */
export async function look(turn: Turn): Promise<Observation> {
  const { record, run } = turn;
  const { observed, observedAt } = record;
  if (
    run.seenSinceLastCall &&
    observed &&
    observedAt &&
    Math.abs(secondsBetween(observedAt, turn.now)) < LOOK_LASTS_SECONDS
  ) {
    return observed;
  }

  const at = turn.now;
  const { action } = turn.operation;
  const seen =
    record.gone || record.inventory.length === 0
      ? absent
      : await reading(turn, () =>
          turn.adapter.observe({
            snapshots: definitionOf(action).readsSnapshots,
            inTeardown: action === 'destroy',
          }),
        );
  for (const call of record.calls) {
    if (!seen.exists || !call.makes || call.madeId) continue;
    const madeId = turn.adapter.recognise(call, seen);
    recordMade(record, call, madeId);
    if (madeId && call.state === 'unknown') call.state = 'succeeded';
  }

  const platformId = platformIdOf(record);
  if (platformId && seen.exists && !observed?.exists) await claimMade(turn.services, record, platformId);

  await signForNewDisks(turn.services, record, seen);

  const latest = recordObservation(record, seen, at, turn.operation.origin);
  run.first ??= record.interrupted?.origin === turn.operation.origin ? record.interrupted.first : latest;
  run.seenSinceLastCall = true;
  return latest;
}
