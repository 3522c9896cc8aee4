// The clock went back. Once it is clear which of its times was the wrong one, the hours are put right.
import type { HeartbeatRecord, StepBack } from '../../../model/records/automation.ts';
import type { ReadingRecord } from '../../../model/records/usage.ts';
import { isInFuture } from '../../rules/automation/heartbeat.ts';
import { endingAt, monthsBetween } from '../../rules/cost/months.ts';
import { addSeconds, DAY, earliestOf, hasCome } from '../../rules/time.ts';
import type { Services } from '../services.ts';
import { READINGS } from '../store/usage.ts';
import { movedForward, partOf } from './filing.ts';

/** A clock that is set wrong looks just like one that is set right, and what is taken back is gone for good. */
const BELIEVED_AFTER_SECONDS = DAY;

/** It is safe to repeat. */
export async function correctUsage(services: Services, { stepBack }: HeartbeatRecord): Promise<void> {
  if (!stepBack) return;
  const { store } = services;
  if (stepBack.wasWrong) await forEachInDoubt(services, (reading) => movedForward(services, reading));
  else if (await isBelieved(services, stepBack)) {
    await takeBack(services, stepBack.to);
    await forEachInDoubt(services, (reading) => ({ ...reading, ifClockIsBehind: undefined }));
  } else return;
  await store.heartbeat.update('all', (heartbeat) => ({ ...heartbeat, stepBack: undefined }));
}

async function isBelieved({ store, clock }: Services, { from, to }: StepBack): Promise<boolean> {
  if (hasCome(from, clock.now())) return true;
  if (!hasCome(addSeconds(to, BELIEVED_AFTER_SECONDS), clock.now())) return false;
  // A clock that shows a time before Tenure first ran is the one that is wrong, and must not erase the history.
  const { firstTickAt } = (await store.metering.get('all')) ?? {};
  return firstTickAt !== undefined && !isInFuture(firstTickAt, to);
}

async function forEachInDoubt(
  { store }: Services,
  settle: (reading: ReadingRecord) => ReadingRecord | Promise<ReadingRecord>,
): Promise<void> {
  for await (const { deploymentId, ifClockIsBehind } of store.readings.allUnder(READINGS))
    if (ifClockIsBehind) await store.readings.replace(deploymentId, (reading) => reading && settle(reading));
}

/** Whatever change is still dated in the future counts from `at`. */
async function takeBack(services: Services, at: string): Promise<void> {
  const { store, clock } = services;
  const isAhead = (change: { at: string }) => isInFuture(change.at, clock.now());
  await store.metering.update('all', ({ since, rateChanges, ...rest }) => ({
    ...rest,
    since: isInFuture(since, clock.now()) ? at : since,
    // All that came later move together, so that they keep their order.
    rateChanges: rateChanges.some(isAhead)
      ? rateChanges.map((change) => ({ ...change, at: earliestOf(change.at, at) }))
      : rateChanges,
  }));
  for await (const found of store.readings.allUnder(READINGS))
    if (isAhead(found))
      await store.readings.replace(
        found.deploymentId,
        (reading) => reading && rewound(services, reading, at),
      );
}

async function rewound({ store }: Services, reading: ReadingRecord, at: string): Promise<ReadingRecord> {
  const { deploymentId } = reading;
  for (const { month, span } of monthsBetween(at, reading.at))
    for (let part = 0; part <= partOf(reading); part++)
      await store.months.replace(
        { month, deploymentId, part },
        (record) => record && endingAt(record, span[0]),
      );
  return { ...reading, at };
}
