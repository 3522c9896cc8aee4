// Given what is there, says what a stage does next. Nothing here reads or writes.
import type { Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records.ts';
import type { Stage } from '../../../model/workflow.ts';
import { coveredBy } from '../../rules/calls.ts';
import { type Change, describeChange } from '../../rules/change.ts';
import { changesFor, mayBeSkipped, onlyLooks } from '../../rules/goals/index.ts';
import { secondsBetween } from '../../rules/time.ts';
import type { PlannedCall } from '../ports/adapter.ts';
import type { Move, Turn } from './turn.ts';

export function decide(turn: Turn, stage: Stage, latest: Observation): Move | PlannedCall[] {
  const { record, run, order, operation, ownCalls } = turn;
  const lineage = record.calls.filter(({ origin }) => origin === operation.origin);
  const failed = ownCalls.filter(({ state }) => state === 'failed');
  for (const call of failed) if (call.proof === 'task') failUnlessFallback(call);

  const changes = changesFor(stage, order.request, {
    first: run.first ?? latest,
    latest,
    carriedOut: coveredBy(lineage),
  });
  if (changes.length === 0) return 'stage-done';

  const outstanding = new Set(changes.map(({ key }) => key));
  const stillMatters = ({ covers }: Call) => covers.some((key) => outstanding.has(key));
  for (const call of failed.filter(stillMatters)) failUnlessFallback(call);
  const unknown = record.calls.find((call) => call.state === 'unknown' && stillMatters(call));
  if (unknown) throw outcomeUnknown(turn, unknown);

  const planned = onlyLooks(stage)
    ? []
    : turn.adapter.choose({
        changes,
        latest,
        findings: order.findings,
        failed: new Set(failed.map(({ key }) => key)),
      });
  if (planned.length === 0 && mayBeSkipped(stage)) return 'stage-done';

  // A call is never sent twice by one operation, however it ended.
  const sent = new Map(ownCalls.map((call) => [call.key, call]));
  const unsent = planned.filter(({ key }) => !sent.has(key));
  return unsent.length > 0
    ? unsent
    : awaitEffect(
        turn,
        changes,
        planned.flatMap(({ key }) => sent.get(key) ?? []),
      );
}

/** A person's no is final. Trying another way would be going round them. */
function failUnlessFallback({ error, hasFallback }: Call): void {
  const byAPerson = error?.code === 'approval-rejected' || error?.code === 'cancelled';
  if (error && (byAPerson || !hasFallback)) throw Refusal.from(error);
}

function outcomeUnknown({ endpoint }: Turn, { summary, operationId }: Call): Refusal {
  return new Refusal(
    'outcome-unknown',
    `Tenure cannot tell whether ${endpoint.name} carried out "${summary}", and sending it twice could do harm. ` +
      `Look on the platform, then run: tenure op resolve ${operationId} made|not-made`,
  );
}

/** The calls have succeeded and the change is not there. Reads lag, so it gets a little time to show. */
function awaitEffect(turn: Turn, changes: Change[], spent: Call[]): Move {
  const { endpoint, run } = turn;
  const since =
    turn.ownCalls
      .map(({ changedAt }) => changedAt)
      .sort()
      .at(-1) ??
    run.begunAt ??
    turn.now;
  const lookedAt = turn.record.observedAt ?? turn.now;
  if (secondsBetween(since, lookedAt) <= endpoint.settleSeconds) {
    return turn.heldUpBy('stale-read', `the result to show on ${endpoint.name}`);
  }

  const [call] = spent;
  const [{ target, field, from, to } = { target: '', field: '', from: null, to: null }] = changes
    .filter(({ key }) => !call || call.covers.includes(key))
    .map(describeChange);
  const found =
    to === null
      ? `${target} is still there`
      : `${field} of ${target} is ${JSON.stringify(from)}, not ${JSON.stringify(to)}`;
  const refusal = new Refusal(
    'no-effect',
    call
      ? `${endpoint.name} reported success for "${call.summary}", but ${found}.`
      : `On reading back, ${found}.`,
  );
  if (!call?.hasFallback || call.state === 'failed') throw refusal;
  Object.assign(call, { state: 'failed', error: refusal.problem });
  return 'again';
}
