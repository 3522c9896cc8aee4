// Counts the fleet for the dashboard. It reads every deployment, so it runs hourly and never in the tick.
import pLimit from 'p-limit';
import type { Deployment } from '../../../model/api.ts';
import { FLEET_COUNTED, type FleetFigures } from '../../../model/fleet.ts';
import { viewOf } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { allKeys } from '../store/paging.ts';
import { policyContextReader } from './policy-context.ts';

const AT_A_TIME = 25;

function shareOf({ machines, status, failure, drift, stale }: Deployment): Omit<FleetFigures, 'keptDisks'> {
  return {
    deployments: 1,
    machines: machines.length,
    running: machines.filter(({ power }) => power === 'on').length,
    expired: Number(status === 'expired'),
    failed: Number(status === 'failed' || status === 'missing' || failure !== null),
    drifted: Number(drift.length > 0),
    unreadable: Number(stale !== null),
  };
}

export async function countFleet(services: Services): Promise<void> {
  const listed = (pk: string) => allKeys(services, { index: 'list', pk });
  const policyContextOf = policyContextReader(services);
  const shares = await pLimit(AT_A_TIME).map(await listed(partitions.deployments('live')), async (key) => {
    const record = (await services.store.deployments.readAt(key))?.value;
    return record && !record.gone ? shareOf(await viewOf(services, record, policyContextOf)) : undefined;
  });
  const total = (figure: keyof ReturnType<typeof shareOf>) =>
    shares.reduce((sum, share) => sum + (share?.[figure] ?? 0), 0);
  const fleet: FleetFigures = {
    deployments: total('deployments'),
    machines: total('machines'),
    running: total('running'),
    expired: total('expired'),
    failed: total('failed'),
    drifted: total('drifted'),
    unreadable: total('unreadable'),
    keptDisks: (await listed(partitions.keptDisks)).length,
  };
  services.log.info(FLEET_COUNTED, { fleet });
}
