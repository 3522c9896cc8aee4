import { secondsIn } from '../../../model/duration.ts';
import { absent, type Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { purposeOf } from '../../actions/index.ts';
import { recordMade } from '../../rules/inventory/inventory.ts';
import { recordObservation } from '../../rules/inventory/observations.ts';
import { withCall } from '../../rules/operations/calls.ts';
import { withoutValues } from '../../rules/operations/redaction.ts';
import { dueAt, withRun } from '../../rules/revise.ts';
import { platformIdOf } from '../../rules/status/status.ts';
import { noteStale } from '../../rules/status/unreadable.ts';
import { secondsBetween } from '../../rules/time.ts';
import { claimMade, signForNewDisks } from '../endpoints/claims.ts';
import { TryLater } from '../ports/adapter.ts';
import { reading } from './reach.ts';
import type { StepContext } from './context.ts';

/** Stages that follow one another without a call or a wait between them share one look. */
const LOOK_LASTS_SECONDS = 5;

/** Observes the deployment and records what is there. */
export async function look(context: StepContext): Promise<Observation> {
  const { services, record, run, operation, now: at } = context;
  const { latest: before, at: lookedAt } = record.observed;
  if (
    run.seenSinceLastCall &&
    before &&
    lookedAt &&
    Math.abs(secondsBetween(lookedAt, at)) < LOOK_LASTS_SECONDS
  )
    return before;

  const { action, rootOperationId } = operation;
  const purpose = { ...purposeOf(action), inTeardown: action === 'destroy' };
  const seen =
    record.gone || record.observed.inventory.length === 0
      ? absent
      : await reading(context, () => context.adapter.observe(purpose));
  if (seen.exists) recogniseWhatWasMade(context, seen);

  const platformId = platformIdOf(context.record);
  if (platformId && seen.exists && !before?.exists) await claimMade(services, context.record, platformId);
  await signForNewDisks(services, context.record, seen);

  context.apply(recordObservation, seen, at, rootOperationId);
  const { latest = absent } = context.record.observed;
  const { interrupted } = record.work;
  const first = run.first ?? (interrupted?.rootOperationId === rootOperationId ? interrupted.first : latest);
  context.apply(withRun, { first, seenSinceLastCall: true });
  return latest;
}

/** For calls whose platform never says what they made. */
function recogniseWhatWasMade(context: StepContext, seen: Observation): void {
  for (const call of context.record.work.calls.filter(({ makes, madeId }) => makes && !madeId)) {
    const madeId = context.adapter.recognise(call, seen);
    context.apply(recordMade, call, madeId);
    if (madeId && call.state === 'unknown') context.apply(withCall, call, { state: 'succeeded' });
  }
}

/** A platform that is down is no reason to end a wait, nor to hold up an ending. */
export async function tryToLook(context: StepContext): Promise<void> {
  await look(context).catch((error: unknown) => {
    if (!(error instanceof Refusal || error instanceof TryLater)) throw error;
    context.apply(noteStale, context.now, error, withoutValues(error.message, context.payload));
  });
}

/** No refresh reads a deployment that an operation holds, so one that waits for long does that itself. */
export async function keepWatch(context: StepContext): Promise<void> {
  const { services, record, run, now } = context;
  if (secondsBetween(record.observed.at ?? now, now) < secondsIn(services.config.refreshEvery)) return;
  await tryToLook(context);
  // What the operation is about is still settled by the look that it begins with.
  context.apply(withRun, { first: run.first });
  // The platform's own lease goes by what was seen.
  context.apply(dueAt, now);
}
