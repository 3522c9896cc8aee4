// A deployment's listing: the pointers by which it is found, and its share of the fleet's counts.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import {
  Concern,
  type FleetOrder,
  type Match,
  type PointerRecord,
  type Share,
} from '../../../model/search.ts';
import { digest } from '../digest.ts';
import { statusOf } from '../status/status.ts';
import { concernsOf, leaseEndOf, viewsOf } from './concerns.ts';
import { searchablesOf } from './filter.ts';

export const pointerPartitions = {
  /** In the order of names. */
  having: (field: Match['field'] | 'endpoint' | 'status' | 'view', value: string) =>
    `${field}=${value.toLowerCase()}`,
  /** The whole fleet. */
  inOrder: (order: FleetOrder) => `order#${order}`,
};

/** Sorts after every time. */
const NEVER = '~';

/** It ends in the name, which makes it unique. */
export function sortKeyOf(record: DeploymentRecord, order: FleetOrder): string {
  const name = record.name.toLowerCase();
  if (order === 'name') return name;
  const end = leaseEndOf(record);
  const byLease = `${end ? new Date(end).toISOString() : NEVER}#${name}`;
  if (order === 'lease') return byLease;
  const [worst] = concernsOf(record);
  const urgency = worst ? Concern.options.indexOf(worst) : Concern.options.length;
  return `${String(urgency).padStart(2, '0')}#${byLease}`;
}

export const nameIn = (sortKey: string) => sortKey.slice(sortKey.lastIndexOf('#') + 1);

export function pointersOf(record: DeploymentRecord): PointerRecord[] {
  if (record.gone || record.keptDisk) return [];
  const { having, inOrder } = pointerPartitions;
  const pointer = (partition: string, order: FleetOrder) => ({
    deployment: record.name.toLowerCase(),
    team: record.team,
    partition,
    sortKey: sortKeyOf(record, order),
  });
  const partitions = new Set([
    ...searchablesOf(record).map(({ field, value }) => having(field, value)),
    ...viewsOf(concernsOf(record)).map((view) => having('view', view)),
    having('endpoint', record.endpoint),
    having('status', statusOf(record)),
  ]);
  return [
    ...[...partitions].sort().map((partition) => pointer(partition, 'name')),
    pointer(inOrder('attention'), 'attention'),
    pointer(inOrder('lease'), 'lease'),
  ];
}

export function shareOf(record: DeploymentRecord): Share | undefined {
  const { team, endpoint, gone, keptDisk, observed, work } = record;
  const waitsOnPlatform = work.calls.some(
    ({ state, operationId }) => state === 'awaiting-person' && operationId === work.queue[0]?.id,
  );
  const approvals = work.pending.length + Number(waitsOnPlatform);
  const isDeployment = !gone && !keptDisk;
  if (!isDeployment && approvals === 0) return undefined;
  const views = isDeployment ? viewsOf(concernsOf(record)) : [];
  return {
    team,
    endpoint,
    deployments: Number(isDeployment),
    machines: isDeployment ? (observed.latest?.machines.length ?? 0) : 0,
    attention: Number(views.includes('attention')),
    ending: Number(views.includes('ending')),
    drift: Number(views.includes('drift')),
    approvals,
  };
}

/** Nothing, for a record that has no listing. */
export function digestOfListing(record: DeploymentRecord): string | undefined {
  const share = shareOf(record);
  return share && digest(JSON.stringify([share, pointersOf(record)]));
}

/** The table has its listing as it should be. */
export function isListed(record: DeploymentRecord): boolean {
  return record.listed === digestOfListing(record);
}
