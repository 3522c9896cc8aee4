// The tick's record of itself, and its search for what a wrong clock or an upgrade has left too far ahead.
import { secondsIn } from '../../../model/duration.ts';
import type { HeartbeatRecord } from '../../../model/records.ts';
import { addSeconds, HOUR, secondsBetween } from '../../rules/time.ts';
import { beatAt } from '../../rules/automation/heartbeat.ts';
import { allKeys } from '../store/paging.ts';
import type { Clock, Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';
import { dueShards } from '../store/partitions.ts';

const SWEEP_EVERY_SECONDS = HOUR;

export function beatBy(clock: Clock, last: HeartbeatRecord | undefined): HeartbeatRecord {
  return beatAt(last, clock.now(), clock.skippedUntil);
}

/** Notes that a tick has begun. */
export function beat({ store, clock }: Services): Promise<HeartbeatRecord> {
  return store.heartbeat.replace('all', (last) => beatBy(clock, last));
}

/** The items to work out afresh, if it is time to look for those. */
export async function sweep(
  services: Services,
  { tickedAt: now, sweptAt }: HeartbeatRecord,
): Promise<Key[] | undefined> {
  const { config } = services;
  if (sweptAt && secondsBetween(sweptAt, now) < SWEEP_EVERY_SECONDS) return undefined;

  // Every deployment is refreshed within one interval. Without a sweep by this clock, no due time is trusted.
  const horizon = sweptAt ? addSeconds(now, secondsIn(config.refreshEvery) + HOUR) : now;
  const shards = dueShards.map((pk) => allKeys(services, { index: 'due', pk, after: `${horizon}~` }));
  return (await Promise.all(shards)).flat();
}

export async function noteSwept({ store, clock }: Services): Promise<void> {
  await store.heartbeat.update('all', (heartbeat) => ({ ...heartbeat, sweptAt: clock.now() }));
}
