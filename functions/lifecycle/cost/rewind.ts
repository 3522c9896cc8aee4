// A clock that ran ahead has filed hours that have yet to come. Once it is right, they are taken back.
import type { ReadingRecord } from '../../../model/records/usage.ts';
import { endingAt, monthsBetween } from '../../rules/cost/months.ts';
import { earliestOf, isAfter, isBefore } from '../../rules/time.ts';
import type { Services } from '../services.ts';
import { READINGS } from '../store/usage.ts';
import { partOf } from './filing.ts';

/** Whatever change is dated in the future counts from now. It is safe to repeat. */
export async function rewindUsage(services: Services): Promise<void> {
  const { store, clock } = services;
  const now = clock.now();
  const metering = await store.metering.get('all');
  // A clock that shows a time before Tenure first ran is the one that is wrong, and must not erase the history.
  if (!metering?.firstTickAt || isBefore(now, earliestOf(metering.firstTickAt, metering.since))) return;

  await store.metering.update('all', ({ since, rateChanges, ...rest }) => ({
    ...rest,
    since: since && earliestOf(since, clock.now()),
    rateChanges: rateChanges.map((change) => ({ ...change, at: earliestOf(change.at, clock.now()) })),
  }));
  for await (const { deploymentId, at } of store.readings.allUnder(READINGS))
    if (isAfter(at, now))
      await store.readings.replace(deploymentId, (reading) => reading && rewound(services, reading));
}

async function rewound({ store, clock }: Services, reading: ReadingRecord): Promise<ReadingRecord> {
  const { deploymentId } = reading;
  const at = earliestOf(reading.at, clock.now());
  for (const { month, span } of monthsBetween(at, reading.at))
    for (let part = 0; part <= partOf(reading); part++)
      await store.months.replace(
        { month, deploymentId, part },
        (record) => record && endingAt(record, span[0]),
      );
  return { ...reading, at };
}
