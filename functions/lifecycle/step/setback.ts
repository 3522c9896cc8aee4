import { type Problem, problem, Refusal } from '../../../model/problem.ts';
import { isOpen } from '../../rules/operations/calls.ts';
import { secondsBetween } from '../../rules/time.ts';
import { TryLater } from '../ports/adapter.ts';
import { cancellation } from './endings.ts';
import type { StepContext, Wait } from './context.ts';

/** With nothing sent, giving up loses nothing. With work under way, it is worth outlasting an outage. */
const PATIENCE_SECONDS = { nothingSent: 2 * 60, underWay: 24 * 60 * 60 };

/** Says whether an error ends the operation, and with what problem, or is to be waited out. */
export function judgeSetback(context: StepContext, error: unknown): Problem | Wait {
  if (!(error instanceof Refusal || error instanceof TryLater)) throw error;
  const { run, ownCalls, now } = context;
  const underWay = ownCalls.some(({ state }) => state !== 'failed');

  if (error instanceof Refusal) {
    const stillRunning = ownCalls.some((call) => isOpen(call) && call.state !== 'unknown');
    const lostSight = stillRunning || (underWay && error.problem.code === 'login-refused');
    if (!lostSight) return run.cancelledAt ? cancellation(context).problem : error.problem;
  }

  const kind = error instanceof TryLater ? error.why : 'unavailable';
  const wait = context.heldUpBy(kind, `${context.record.endpoint}: ${error.message}`);
  if (
    kind !== 'busy' &&
    secondsBetween(wait.since, now) > PATIENCE_SECONDS[underWay ? 'underWay' : 'nothingSent']
  ) {
    return error instanceof Refusal ? error.problem : problem('endpoint-unavailable', error.message);
  }
  return { ...wait, atLeastSeconds: error instanceof TryLater ? error.retryAfterSeconds : 0 };
}
