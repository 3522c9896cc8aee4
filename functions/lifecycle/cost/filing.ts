// Moves a deployment's readings to where reports find them. Every write here can be repeated, in any order.
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import type { ReadingRecord } from '../../../model/usage-record.ts';
import { readingExpiresAt, withoutReadings } from '../../rules/cost/meter.ts';
import { monthsBetween, withSpan } from '../../rules/cost/months.ts';
import { earliestOf, hasCome } from '../../rules/time.ts';
import type { Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';

const READINGS_IN_A_PART = 500;

export async function fileReadings(services: Services, { name, meter }: DeploymentRecord): Promise<void> {
  if (!meter?.unfiled.length) return;
  const { store } = services;
  for (const reading of meter.unfiled)
    await store.readings.replace(reading.deploymentId, async (last) => {
      if (last && last.sequence >= reading.sequence) return last;
      // The last reading is replaced only once its hours are in their months.
      await (last ? closeSpan(services, last, reading.at) : noteStart(services, reading.at));
      return reading;
    });
  await store.deployments.update(name, (record) => withoutReadings(record, meter.unfiled));
}

async function closeSpan({ store }: Services, reading: ReadingRecord, until: string): Promise<void> {
  const { deploymentId, sequence, at, load } = reading;
  if (!load) return;
  for (const { month, span } of monthsBetween(at, until)) {
    const id = { month, deploymentId, part: Math.floor(sequence / READINGS_IN_A_PART) };
    await store.months.replace(id, (record = { ...id, until: 0, loads: [] }) => withSpan(record, load, span));
  }
}

async function noteStart({ store }: Services, at: string): Promise<void> {
  await store.metering.replace('all', (metering) => ({
    since: earliestOf(at, metering?.since),
    rateChanges: metering?.rateChanges ?? [],
  }));
}

export async function forgetReading({ store, clock }: Services, key: Key): Promise<void> {
  const reading = (await store.readings.readAt(key))?.value;
  const expiresAt = reading && readingExpiresAt(reading);
  if (expiresAt && hasCome(expiresAt, clock.now())) await store.readings.remove(reading.deploymentId);
}
