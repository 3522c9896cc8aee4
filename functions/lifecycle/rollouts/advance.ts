// One look of the Rollout state machine. It is safe to run twice at once, and to die anywhere.
import pLimit from 'p-limit';
import * as z from 'zod';
import { ActionRequest } from '../../../model/actions.ts';
import { admitted } from '../../../model/records/payload.ts';
import type { Batch, RolloutRecord } from '../../../model/records/rollout.ts';
import { type RolloutInput, type RolloutResult, RolloutTicket } from '../../../model/workflow.ts';
import { describeFreeze } from '../../rules/automation/freezes.ts';
import { blindWait } from '../../rules/operations/polling.ts';
import { afterBatch, executionOf, isPastItsTime, withBatchBegun } from '../../rules/rollouts/course.ts';
import { isThrough } from '../../rules/rollouts/members.ts';
import { describeEnd, isScheduled, rolloutSummary } from '../../rules/rollouts/views.ts';
import { HOUR, MINUTE, secondsBetween } from '../../rules/time.ts';
import { listPauses } from '../automation/pauses.ts';
import type { Services } from '../services.ts';
import { announceEnd, handOver } from './executions.ts';
import { advanceMember, FREEZE_ENDS, freezeHolding } from './member.ts';
import { owedFrom } from './read.ts';

/** An execution's history holds 25,000 events. A look makes 9, which leaves room for retries. */
export const MOST_LOOKS = 2000;
const MEMBERS_AT_A_TIME = 10;

type Wait = Pick<Extract<RolloutResult, { seconds: number }>, 'why' | 'seconds'>;

const Started = z.object({ ticket: RolloutTicket });
const Steps = z.array(admitted(ActionRequest));

export async function advanceRollout(
  services: Services,
  { rollout: input, execution }: RolloutInput,
): Promise<RolloutResult> {
  const { store, rights, clock } = services;
  const ticket = Started.safeParse(input).data?.ticket;
  const rollout = ticket && (await store.rollouts.get(ticket.rolloutId));
  if (!ticket || !rollout) {
    const detail =
      'A rollout acts as the person who asks for it, so start it with tenure rollout start, or through the API.';
    return { why: 'failed', code: 'invalid-input', detail };
  }

  const { batch } = rollout;
  if (batch && executionOf(rollout) === execution) {
    if (ticket.looks >= MOST_LOOKS) await handOver(services, rollout);
    else {
      const wait = await workOn(services, rollout, batch);
      const next = { ...ticket, looks: ticket.looks + 1 };
      return wait ? { ...wait, ticket: next } : { why: 'may-go-on', ticket: next };
    }
  }

  await announceEnd(services, rollout);
  const { status } = rollout.end ?? {};
  if (status && status !== 'succeeded') return { why: status, code: status, detail: describeEnd(rollout) };
  return { why: status ?? 'handed-over', rollout: rolloutSummary(rollout, rights, clock.now()) };
}

/** Answers with nothing once there is more to do at once. */
async function workOn(services: Services, rollout: RolloutRecord, batch: Batch): Promise<Wait | undefined> {
  const { store, clock, encryptor } = services;
  /** Writes only while the batch is the same one, so that a twin of this look cannot count it again. */
  const revise = (change: (latest: RolloutRecord, itsBatch: Batch) => RolloutRecord) =>
    store.rollouts.update(rollout.id, (latest) =>
      latest.batch &&
      latest.attempt === rollout.attempt &&
      latest.round.batchesEnded === rollout.round.batchesEnded
        ? change(latest, latest.batch)
        : latest,
    );

  const { begunAt } = batch;
  if (!begunAt) {
    const seconds = Math.ceil(secondsBetween(clock.now(), batch.notBefore));
    const why = isScheduled(rollout) ? 'waits-for-start' : 'waits-for-pause';
    if (seconds > 0) return { why, seconds: Math.min(seconds, HOUR) };
    await revise((latest) => withBatchBegun(latest, clock.now(), clock.skippedUntil));
    return undefined;
  }
  if (!rollout.round.isLate && isPastItsTime(rollout, clock.now())) {
    await revise((latest) => ({ ...latest, round: { ...latest.round, isLate: true } }));
    return undefined;
  }

  if (!rollout.requests) throw new Error(`Rollout ${rollout.id} is running without its steps.`);
  const steps = Steps.parse(
    JSON.parse(await encryptor.decrypt(rollout.requests, `steps#${rollout.membersId}`)),
  );
  const context = { services, rollout, steps, pauses: await listPauses(services) };
  const members = await pLimit(MEMBERS_AT_A_TIME).map(batch.positions, (position) =>
    advanceMember(context, position),
  );
  const waiting = members.filter((member) => !isThrough(member, rollout));
  if (waiting[0] === undefined) {
    const next = await owedFrom(services, rollout, rollout.round, Math.max(...batch.positions) + 1);
    await revise((latest) => afterBatch(latest, members, next, clock.now()));
    return undefined;
  }

  const isFrozen = waiting.every(({ waitingFor }) => waitingFor === FREEZE_ENDS);
  const freeze = isFrozen ? freezeHolding(context, waiting[0]) : undefined;
  const heldBy = freeze && describeFreeze(freeze);
  if (heldBy !== batch.heldBy)
    await revise((latest, itsBatch) => ({ ...latest, batch: { ...itsBatch, heldBy } }));
  return isFrozen
    ? { why: 'waits-for-freeze', seconds: MINUTE }
    : { why: 'waits-for-batch', seconds: blindWait(secondsBetween(begunAt, clock.now()), 'platform') };
}
