// Moves a deployment's readings to where reports find them. Every write here can be repeated, in any order.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { ReadingRecord } from '../../../model/records/usage.ts';
import { doubtOf, trueTime } from '../../rules/automation/heartbeat.ts';
import { readingExpiresAt, withoutReadings } from '../../rules/cost/meter.ts';
import { monthsBetween, withSpan } from '../../rules/cost/months.ts';
import { earliestOf, hasCome, latestOf } from '../../rules/time.ts';
import { beatBy } from '../automation/heartbeat.ts';
import type { Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';

const READINGS_IN_A_PART = 500;

export const partOf = ({ sequence }: ReadingRecord) => Math.floor(sequence / READINGS_IN_A_PART);

export async function fileReadings(services: Services, { name, meter }: DeploymentRecord): Promise<void> {
  if (!meter?.unfiled.length) return;
  const { store, clock } = services;
  const heartbeat = beatBy(clock, await store.heartbeat.get('all'));
  if (doubtOf(heartbeat)) return;
  for (const reading of meter.unfiled)
    await store.readings.replace(reading.deploymentId, async (last) => {
      if (last && last.sequence >= reading.sequence) return last;
      // Whatever the clock has done, a reading is not in the future, and no hour is counted twice.
      const now = trueTime(clock.now(), heartbeat);
      const at = latestOf(earliestOf(trueTime(reading.at, heartbeat), now), last?.at);
      // The last reading is replaced only once its hours are in their months.
      await (last ? closeSpan(services, last, at) : noteStart(services, at));
      return { ...reading, at };
    });
  await store.deployments.update(name, (record) => withoutReadings(record, meter.unfiled));
}

async function closeSpan({ store }: Services, reading: ReadingRecord, until: string): Promise<void> {
  const { deploymentId, at, load } = reading;
  if (!load) return;
  for (const { month, span } of monthsBetween(at, until)) {
    const id = { month, deploymentId, part: partOf(reading) };
    await store.months.replace(id, (record = { ...id, until: 0, loads: [] }) => withSpan(record, load, span));
  }
}

async function noteStart({ store }: Services, at: string): Promise<void> {
  await store.metering.replace('all', (metering) => ({
    ...metering,
    since: earliestOf(at, metering?.since),
    rateChanges: metering?.rateChanges ?? [],
  }));
}

export async function forgetReading({ store, clock }: Services, key: Key): Promise<void> {
  const reading = (await store.readings.readAt(key))?.value;
  const expiresAt = reading && readingExpiresAt(reading);
  if (expiresAt && hasCome(expiresAt, clock.now())) await store.readings.remove(reading.deploymentId);
}
