// The parts of the migration from format 1 that have to open a sealed request.
import type { DeploymentRecord } from '../../../model/records.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import { machinesMatching } from '../../rules/goals/select.ts';
import { hasCome } from '../../rules/time.ts';
import { partitions } from './index.ts';
import { allKeys } from './paging.ts';
import { openPayload } from './payload.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';

export async function completeUpgrade(services: Services, record: DeploymentRecord): Promise<void> {
  record.awaitsUpgrade = undefined;
  await markDefaultLease(services, record);
  await markStandbyMachines(services, record);
}

/** In format 1 a schedule's stops and starts wrote over the `power` that a file gave. */
async function markStandbyMachines(services: Services, record: DeploymentRecord): Promise<void> {
  if (!record.wanted.some(({ power }) => power !== undefined)) return;
  const wishes = (await lastFileOf(services, record))?.machines ?? [];
  for (const { name } of wishes.filter(({ power }) => power === 'off'))
    for (const { platformId } of machinesMatching(name, record.observed?.machines ?? []))
      for (const wanted of record.wanted) if (wanted.platformId === platformId) wanted.standby = 'off';
}

async function lastFileOf(services: Services, { id }: DeploymentRecord): Promise<DeploymentSpec | undefined> {
  for (const key of await allKeys(services, {
    index: 'history',
    pk: partitions.operationsOf(id),
    descending: true,
  })) {
    const operation = (await services.store.operations.readAt(key))?.value;
    if (operation?.outcome?.status !== 'succeeded' || !['provision', 'apply'].includes(operation.action))
      continue;
    const { request } = await openPayload(services, operation);
    if ('spec' in request && request.spec.machines) return request.spec;
  }
  return undefined;
}

/** Format 1 did not note whether a lease was asked for, and counted the bus as a channel for every lease. */
async function markDefaultLease(services: Services, record: DeploymentRecord): Promise<void> {
  const { lease, provisionId, createdAt } = record;
  if (!lease || lease.setAt !== lease.since) return;

  const provision = await requireOperation(services, provisionId);
  const { request } = await openPayload(services, provision);
  // A lease that an administrator set begins later, and so does that of a provision which was approved.
  const isItsFirst = hasCome(lease.since, provision.lapsesAt ?? createdAt);
  if (request.action !== 'provision' || request.spec.lease !== undefined || !isItsFirst) return;

  lease.isDefault = true;
  if (lease.expiry) lease.expiry.notice.deliveredAt = undefined;
}
