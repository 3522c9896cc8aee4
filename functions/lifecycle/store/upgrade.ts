// The parts of the migration from format 1 that have to decrypt a request.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import { editWanted } from '../../rules/drift/wanted.ts';
import { machinesMatching } from '../../rules/goals/select.ts';
import { revised, withLease, withNotice } from '../../rules/revise.ts';
import { hasCome } from '../../rules/time.ts';
import { partitions } from './partitions.ts';
import { allKeys } from './paging.ts';
import { decryptPayload } from './payload.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';

export async function completeUpgrade(
  services: Services,
  record: DeploymentRecord,
): Promise<DeploymentRecord> {
  const marked = await markStandbyMachines(services, await markDefaultLease(services, record));
  return revised(marked, { awaitsUpgrade: undefined });
}

/** In format 1 a schedule's stops and starts wrote over the `power` that a file gave. */
async function markStandbyMachines(services: Services, record: DeploymentRecord): Promise<DeploymentRecord> {
  const { desired, observed } = record;
  if (!desired.machines.some(({ power }) => power !== undefined)) return record;
  const standby = ((await lastFileOf(services, record))?.machines ?? [])
    .filter(({ power }) => power === 'off')
    .flatMap(({ name }) => machinesMatching(name, observed.latest?.machines ?? []));
  return editWanted(record, standby, (wanted) => ({ ...wanted, standby: 'off' }));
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
    const { request } = await decryptPayload(services, operation);
    if ('spec' in request && request.spec.machines) return request.spec;
  }
  return undefined;
}

/** Format 1 did not note whether a lease was asked for, and counted the bus as a channel for every lease. */
async function markDefaultLease(services: Services, record: DeploymentRecord): Promise<DeploymentRecord> {
  const { lease } = record.desired;
  if (!lease || lease.setAt !== lease.since) return record;

  const provision = await requireOperation(services, record.provisionId);
  const { request } = await decryptPayload(services, provision);
  // A lease that an administrator set begins later, and so does that of a provision which was approved.
  const isItsFirst = hasCome(lease.since, provision.lapsesAt ?? record.createdAt);
  if (request.action !== 'provision' || request.spec.lease !== undefined || !isItsFirst) return record;
  return withNotice(withLease(record, { isDefault: true }), { deliveredAt: undefined });
}
