// The clock went back. Once it is clear which of its times was the wrong one, the hours are put right.
import type { HeartbeatRecord, StepBack } from '../../../model/records/automation.ts';
import type { ReadingRecord } from '../../../model/records/usage.ts';
import { doubtOf, isInFuture } from '../../rules/automation/heartbeat.ts';
import { endingAt, monthsBetween } from '../../rules/cost/months.ts';
import { addSeconds, DAY, earliestOf, hasCome } from '../../rules/time.ts';
import type { Services } from '../services.ts';
import { READINGS } from '../store/usage.ts';
import { partOf } from './filing.ts';

/** A clock that is set wrong looks just like one that is set right, and what is taken back is gone for good. */
const BELIEVED_AFTER_SECONDS = DAY;

/** Answers with the heartbeat as it then is. It is safe to repeat. */
export async function judgeStepBack(
  services: Services,
  heartbeat: HeartbeatRecord,
): Promise<HeartbeatRecord> {
  const { store, clock } = services;
  const doubt = doubtOf(heartbeat);
  if (!doubt) return heartbeat;
  const save = (stepBack?: StepBack) => store.heartbeat.update('all', (latest) => ({ ...latest, stepBack }));

  const { firstTickAt } = (await store.metering.get('all')) ?? {};
  if (isInFuture(firstTickAt, doubt.to)) return save({ ...doubt, wasWrong: true });
  if (!hasCome(earliestOf(doubt.from, addSeconds(doubt.to, BELIEVED_AFTER_SECONDS)), clock.now()))
    return heartbeat;
  await takeBack(services, doubt.to);
  return save(undefined);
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
