import { secondsIn } from '../../../model/duration.ts';
import { absent, type Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { recordMade, recordObservation } from '../../rules/inventory/inventory.ts';
import { platformIdOf } from '../../rules/status/status.ts';
import { noteStale } from '../../rules/status/unreadable.ts';
import { secondsBetween } from '../../rules/time.ts';
import { claimMade, signForNewDisks } from '../endpoints/claims.ts';
import { TryLater } from '../ports/adapter.ts';
import { withoutValues } from '../store/payload.ts';
import { reading } from './reach.ts';
import type { StepContext } from './context.ts';

/** Stages that follow one another without a call or a wait between them share one look. */
const LOOK_LASTS_SECONDS = 5;

/** Observes the deployment and records what is there. */
export async function look(context: StepContext): Promise<Observation> {
  const { record, run } = context;
  const { observed, observedAt } = record;
  if (
    run.seenSinceLastCall &&
    observed &&
    observedAt &&
    Math.abs(secondsBetween(observedAt, context.now)) < LOOK_LASTS_SECONDS
  ) {
    return observed;
  }

  const at = context.now;
  const { action } = context.operation;
  const seen =
    record.gone || record.inventory.length === 0
      ? absent
      : await reading(context, () =>
          context.adapter.observe({
            snapshots: definitionOf(action).readsSnapshots,
            inTeardown: action === 'destroy',
          }),
        );
  for (const call of record.calls) {
    if (!seen.exists || !call.makes || call.madeId) continue;
    const madeId = context.adapter.recognise(call, seen);
    recordMade(record, call, madeId);
    if (madeId && call.state === 'unknown') call.state = 'succeeded';
  }

  const platformId = platformIdOf(record);
  if (platformId && seen.exists && !observed?.exists) await claimMade(context.services, record, platformId);

  await signForNewDisks(context.services, record, seen);

  const latest = recordObservation(record, seen, at, context.operation.origin);
  run.first ??= record.interrupted?.origin === context.operation.origin ? record.interrupted.first : latest;
  run.seenSinceLastCall = true;
  return latest;
}

/** A platform that is down is no reason to end a wait, nor to hold up an ending. */
export async function tryToLook(context: StepContext): Promise<void> {
  await look(context).catch((error: unknown) => {
    if (!(error instanceof Refusal || error instanceof TryLater)) throw error;
    noteStale(context.record, context.now, withoutValues(error.message, context.payload));
  });
}

/** No refresh reads a deployment that an operation holds, so one that waits for long does that itself. */
export async function keepWatch(context: StepContext): Promise<void> {
  const { services, record, run, now } = context;
  const { observedAt = now } = record;
  if (secondsBetween(observedAt, now) < secondsIn(services.config.refreshEvery)) return;
  // What the operation is about is still settled by the look that it begins with.
  const { first } = run;
  await tryToLook(context);
  run.first = first;
  // The platform's own lease goes by what was seen.
  record.reviewAt = now;
}
