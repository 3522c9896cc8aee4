// The tick's record of itself, and its search for what a wrong clock, an upgrade or a pause has left too far ahead.
import { secondsIn } from '../../../model/duration.ts';
import type { HeartbeatRecord } from '../../../model/records/automation.ts';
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

export interface Sweep {
  /** The items to work out afresh, although they are not due. */
  keys: Key[];
  /** No due time is trusted, so those of the items that are due anyway are worked out afresh too. */
  isWhole: boolean;
  cutShort: number;
}

/** Notes that a tick has begun. */
export function beat({ store, clock }: Services): Promise<HeartbeatRecord> {
  return store.heartbeat.replace('all', (last) => beatBy(clock, last));
}

/** Answers nothing unless it is time for one. */
export async function sweep(services: Services, heartbeat: HeartbeatRecord): Promise<Sweep | undefined> {
  const { store, config } = services;
  const { tickedAt: now, sweptAt } = heartbeat;
  const cutShort = (await store.pauses.get('all'))?.cutShort ?? 0;
  // Without a sweep by this clock, or since a pause was cut short, anything may be due later than it should be.
  const isWhole = !sweptAt || cutShort !== (heartbeat.cutShort ?? 0);
  if (!isWhole && secondsBetween(sweptAt, now) < SWEEP_EVERY_SECONDS) return undefined;

  // Every deployment is refreshed within one interval.
  const horizon = isWhole ? now : addSeconds(now, secondsIn(config.refreshEvery) + HOUR);
  const shards = dueShards.map((pk) => allKeys(services, { index: 'due', pk, after: `${horizon}~` }));
  return { keys: (await Promise.all(shards)).flat(), isWhole, cutShort };
}

export async function noteSwept({ store, clock }: Services, { cutShort }: Sweep): Promise<void> {
  await store.heartbeat.update('all', (heartbeat) => ({ ...heartbeat, sweptAt: clock.now(), cutShort }));
}
