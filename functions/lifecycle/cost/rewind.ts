// A clock that ran ahead has filed hours that have yet to come. Once it is right, they are taken back.
import type { HeartbeatRecord } from '../../../model/records/automation.ts';
import type { ReadingRecord } from '../../../model/records/usage.ts';
import { isInFuture } from '../../rules/automation/heartbeat.ts';
import { endingAt, monthsBetween } from '../../rules/cost/months.ts';
import { addSeconds, DAY, earliestOf, hasCome, isBefore } from '../../rules/time.ts';
import type { Services } from '../services.ts';
import { READINGS } from '../store/usage.ts';
import { partOf } from './filing.ts';

/** A clock that is set wrong looks just like one that is set right, and what is taken back is gone for good. */
const BELIEVED_AFTER_SECONDS = DAY;

/** It is safe to repeat. */
export async function rewindUsage(services: Services, { wentBackAt }: HeartbeatRecord): Promise<void> {
  const { store, clock } = services;
  if (!wentBackAt || !hasCome(addSeconds(wentBackAt, BELIEVED_AFTER_SECONDS), clock.now())) return;
  await takeBack(services, wentBackAt);
  await store.heartbeat.update('all', (heartbeat) => ({ ...heartbeat, wentBackAt: undefined }));
}

/** Whatever change is still dated in the future counts from `at`. */
async function takeBack(services: Services, at: string): Promise<void> {
  const { store, clock } = services;
  const isAhead = (change: { at: string }) => isInFuture(change.at, clock.now());
  const metering = await store.metering.get('all');
  // A clock that shows a time before Tenure first ran is the one that is wrong, and must not erase the history.
  if (!metering?.firstTickAt || isBefore(at, earliestOf(metering.firstTickAt, metering.since))) return;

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
