// The configuration has only today's rates, so the tick keeps their history.
import pLimit from 'p-limit';
import type { HeartbeatRecord } from '../../../model/records/automation.ts';
import { doubtOf, trueTime } from '../../rules/automation/heartbeat.ts';
import { withPresentRates } from '../../rules/cost/prices.ts';
import { digest } from '../../rules/digest.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { allKeys } from '../store/paging.ts';

const AT_A_TIME = 25;

/** The heartbeat remembers which rates were last noted, so a tick reads nothing more while they stay the same. */
export async function noteRates(services: Services, heartbeat: HeartbeatRecord): Promise<void> {
  const { store, config, clock } = services;
  const { ratesDigest: noted } = heartbeat;
  const ratesDigest = digest(config.endpoints.map(({ name, rates }) => ({ name, rates })));
  if (noted === ratesDigest || doubtOf(heartbeat)) return;
  const at = trueTime(clock.now(), heartbeat);
  await store.metering.replace('all', (metering) => ({
    ...metering,
    firstTickAt: metering?.firstTickAt ?? clock.now(),
    rateChanges: withPresentRates(metering?.rateChanges ?? [], config, at),
  }));
  if (!noted) await meterKeptDisks(services);
  await store.heartbeat.update('all', (latest) => ({ ...latest, ratesDigest }));
}

/** Nothing reviews a kept disk, so those that format 1 stored would never get the write that starts their meters. */
async function meterKeptDisks(services: Services): Promise<void> {
  const { deployments } = services.store;
  await pLimit(AT_A_TIME).map(
    await allKeys(services, { index: 'list', pk: partitions.keptDisks }),
    async (key) => {
      const record = (await deployments.readAt(key))?.value;
      if (record && !record.meter) await deployments.update(record.name, (latest) => latest);
    },
  );
}
