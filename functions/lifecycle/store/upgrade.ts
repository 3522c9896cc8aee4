// The part of the migration from format 1 that has to open a sealed request.
import type { DeploymentRecord } from '../../../model/records.ts';
import { hasCome } from '../../rules/time.ts';
import { openPayload } from './payload.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';

/** Format 1 did not note whether a lease was asked for, and counted the bus as a channel for every lease. */
export async function completeUpgrade(services: Services, record: DeploymentRecord): Promise<void> {
  const { lease, provisionId, createdAt } = record;
  record.awaitsUpgrade = undefined;
  if (!lease || lease.setAt !== lease.since) return;

  const provision = await requireOperation(services, provisionId);
  const { request } = await openPayload(services, provision);
  // A lease that an administrator set begins later, and so does that of a provision which was approved.
  const isItsFirst = hasCome(lease.since, provision.lapsesAt ?? createdAt);
  if (request.action !== 'provision' || request.spec.lease !== undefined || !isItsFirst) return;

  lease.isDefault = true;
  if (lease.expiry) lease.expiry.notice.deliveredAt = undefined;
}
