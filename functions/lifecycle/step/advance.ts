import { Refusal } from '../../../model/problem.ts';
import { type Stage, stagesOf, workflowOf } from '../../../model/workflow.ts';
import { callsRiddenBy } from '../../rules/operations/calls.ts';
import { checkAllowed } from '../../rules/status/allowed.ts';
import { dueNow } from '../../rules/automation/agenda.ts';
import { isPaused } from '../../rules/automation/pauses.ts';
import { circumstancesReader } from '../automation/policy-context.ts';
import { showOperation } from '../queries/read.ts';
import { placeInLine, takeSlot } from '../queue/slots.ts';
import { decide } from './decide.ts';
import { allowForEarlierCalls } from './effect.ts';
import { cancellation } from './endings.ts';
import { followCalls } from './follow.ts';
import { look } from './look.ts';
import { accountForLostCreates } from './lost-creates.ts';
import type { PlannedCall } from '../ports/adapter.ts';
import { reachEndpoint } from './reach.ts';
import { takeOver } from './take-over.ts';
import type { Move, Turn, Wait } from './context.ts';

/** Takes a stage one move on: follow the open calls, look, and decide. Calls to send are handed back. */
export async function advance(turn: Turn, stage: Stage): Promise<Move | PlannedCall[]> {
  const { run, operation, record } = turn;
  if (operation.action !== 'release') await reachEndpoint(turn);
  const prerequisite = run.begunAt ? undefined : await begin(turn);
  if (prerequisite) return prerequisite;

  // A resumed operation starts from the top, and passes through the stages that it has done.
  const stages: readonly Stage[] = stagesOf[workflowOf(operation.action)];
  if (run.stage && stages.indexOf(stage) < stages.indexOf(run.stage)) return 'stage-done';
  run.stage = stage;
  if (run.cancelledAt && !turn.hasSentCalls) throw cancellation(turn);
  if (operation.action === 'release') return 'stage-done';
  if (operation.action === 'import') return takeOver(turn);

  const wait = (await followCalls(turn)) ?? allowForEarlierCalls(turn) ?? (await accountForLostCreates(turn));
  if (wait) return wait;
  // What was learned is saved first, so that it is not lost if the look fails.
  await turn.save();

  const decision = await decide(turn, stage, await look(turn));
  if (!Array.isArray(decision)) return decision;
  if (run.cancelledAt) throw cancellation(turn);
  // The slot was given back if the operation has waited for a person.
  const place = placeInLine(record, operation);
  if (await takeSlot(turn.services, place)) return decision;
  await turn.services.store.waiters.write(place, 0);
  return turn.heldUpBy('slot', `a free slot on ${record.endpoint}`);
}

/** Admission is not enough: the deployment may have been protected or extended since. This write settles it. */
async function begin(turn: Turn): Promise<Wait | undefined> {
  const { record, run, operation, order } = turn;
  if (operation.duty) await checkStillDue(turn);
  if (operation.duty && operation.deletes) await checkOnFreshRead(turn);
  checkAllowed(record, operation);

  const after = 'after' in order.request ? order.request.after : undefined;
  const earlier = after === undefined ? undefined : await showOperation(turn.services, after);
  if (earlier && !earlier.done)
    return { ...turn.heldUpBy('prerequisite', `operation ${earlier.id}`), for: 'person' };
  if (earlier && earlier.status !== 'succeeded') {
    throw new Refusal(
      'prerequisite-failed',
      `It was to follow operation ${earlier.id}, which ended as ${earlier.status}.`,
    );
  }

  run.begunAt = turn.now;
  run.platformRequestIds = callsRiddenBy(record, operation.id).flatMap(({ requestId }) => requestId ?? []);
  await turn.save();
  return undefined;
}

/** The last refresh can be an hour old, and someone may have started a machine or added one since. */
async function checkOnFreshRead(turn: Turn): Promise<void> {
  await look(turn);
  // The teardown takes its own inventory, and one that does not begin has no receipt.
  Object.assign(turn.run, { first: undefined, seenSinceLastCall: false });
  await checkStillDue(turn);
}

async function checkStillDue({ services, record, operation }: Turn): Promise<void> {
  const circumstances = await circumstancesReader(services)(record);
  if (dueNow(record, circumstances).some((duty) => duty.kind === 'operation' && duty.key === operation.duty))
    return;
  const why = isPaused(circumstances)
    ? 'What is automatic was paused'
    : `The ${operation.trigger} stopped calling for it`;
  throw new Refusal('superseded', `${why} before it began.`);
}
