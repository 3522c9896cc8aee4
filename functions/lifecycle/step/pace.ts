// Learns how long each kind of work takes on an endpoint, so that a step sleeps through it.
import type { Call } from '../../../model/records/call.ts';
import type { Pace } from '../../../model/records/operation.ts';
import type { Change } from '../../rules/goals/change.ts';
import { digest } from '../../rules/digest.ts';
import { firstLookFrom, nameForTiming, withTiming } from '../../rules/operations/polling.ts';
import { withRun } from '../../rules/revise.ts';
import { secondsBetween } from '../../rules/time.ts';
import type { PlannedCall } from '../ports/adapter.ts';
import type { StepContext } from './context.ts';

/** The shortest Wait. Sooner than this after sending, it is still the step that sent. */
const A_MOMENT_SECONDS = 1;

/** Completes each call's `way` with what it brings about. */
export function namedForTiming(calls: PlannedCall[], changes: Change[]): PlannedCall[] {
  const names = new Map(changes.map((change) => [change.key, nameForTiming(change)]));
  return calls.map((call) => ({
    ...call,
    way: [call.way, ...call.covers.flatMap((key) => names.get(key) ?? [])].join(),
  }));
}

/** Calls that are sent side by side are timed as one, since the step waits for the last of them. */
export async function paceFor({ services, record }: StepContext, calls: PlannedCall[]): Promise<Pace> {
  const work = digest(record.endpoint, calls.map(({ way }) => way).sort());
  const timings = await services.store.timings.get(work);
  return { work, firstLook: timings && firstLookFrom(timings) };
}

/** Calls that have just been accepted are asked after at once only if nothing says that they take time. */
export function isTooSoon({ run, now }: StepContext, awaited: Call[]): boolean {
  return (
    !run.cancelledAt &&
    awaited.length > 0 &&
    awaited.every(
      ({ state, changedAt, pollAfterSeconds }) =>
        state === 'running' &&
        secondsBetween(changedAt, now) < A_MOMENT_SECONDS &&
        (run.pace?.firstLook ?? pollAfterSeconds) !== undefined,
    )
  );
}

/** `followed` are the calls that were open before this look, which came `waited` after they were accepted. */
export async function learnFrom(context: StepContext, followed: Call[], waited: number): Promise<void> {
  const { run, services } = context;
  const { pace } = run;
  // A wait for a person or a lost answer says nothing about the work.
  const isUsual = followed.every(({ state }) => ['running', 'succeeded', 'failed'].includes(state));
  if (!pace || (isUsual && followed.some(({ state }) => state === 'running'))) return;

  context.apply(withRun, { pace: undefined });
  if (waited < A_MOMENT_SECONDS || followed.some(({ state }) => state !== 'succeeded')) return;
  const stored = await services.store.timings.read(pace.work);
  const timings = withTiming(stored?.value ?? { seconds: [], earlyInARow: 0 }, waited, pace.firstLook);
  // If another step writes first, its timing is as good as this one.
  await services.store.timings.write({ ...timings, work: pace.work }, stored?.version ?? 0);
}
