// Deleting the snapshots that were taken with `expiresIn`. Each is known by its id, since its name can pass to another.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { OperationHeader, Outcome } from '../../../model/records/operation.ts';
import { listOf, timeText } from '../../../model/wording.ts';
import { byId } from '../drift/wanted.ts';
import { expiryOf } from '../inventory/snapshots.ts';
import { aboutOperation, withEvent } from '../operations/events.ts';
import { revised } from '../revise.ts';
import { openOperations } from '../status/status.ts';
import { addSeconds, backOffSeconds, DAY, latestOf } from '../time.ts';
import type { ScheduledTask } from './scheduled-task.ts';

const keyFor = (expiresAt: string) => `delete-snapshot ${expiresAt}`;

/** The snapshots that are there and expire, by when they do. */
function expiring({ observed }: DeploymentRecord): Map<string, InventoryItem[]> {
  const present = byId((observed.latest?.machines ?? []).flatMap(({ snapshots = [] }) => snapshots));
  const groups = new Map<string, InventoryItem[]>();
  for (const item of observed.inventory) {
    const at = present.has(item.platformId) && expiryOf(item);
    if (at) groups.set(at, [...(groups.get(at) ?? []), item]);
  }
  return groups;
}

const namesOf = (items: InventoryItem[]) => listOf([...new Set(items.map(({ name }) => `"${name}"`))]);

/** Those that were taken together go in one operation. None goes while someone waits to revert. */
export function snapshotExpiryTasks(record: DeploymentRecord): ScheduledTask[] {
  if (openOperations(record).some(({ action }) => action === 'revert-snapshot')) return [];
  return [...expiring(record)].map(([expiresAt, items]) => ({
    kind: 'operation',
    trigger: 'snapshot-expiry',
    key: keyFor(expiresAt),
    at: latestOf(expiresAt, ...items.map(({ setback }) => setback?.retryAt)),
    request: { action: 'delete-snapshot', ids: items.map(({ platformId }) => platformId) },
    reason: `The snapshot ${namesOf(items)} expired at ${timeText(expiresAt)}.`,
  }));
}

/** The pause before the next try is kept with the snapshots, so that it disturbs no lease's or schedule's. */
export function afterSnapshotExpiry(
  record: DeploymentRecord,
  operation: OperationHeader,
  { endedAt: at, error, status }: Outcome,
): DeploymentRecord {
  const [, left] = [...expiring(record)].find(([time]) => keyFor(time) === operation.scheduledTask) ?? [];
  if (!error || !left) return record;
  const failures = (left[0]?.setback?.failures ?? 0) + 1;
  // A person who has cancelled or rejected it is not asked again within minutes.
  const retryAt = addSeconds(at, status === 'failed' ? backOffSeconds(failures, DAY) : DAY);
  const inventory = record.observed.inventory.map((item) =>
    left.includes(item) ? { ...item, setback: { failures, retryAt } } : item,
  );
  return withEvent(revised(record, { observed: { inventory } }), {
    type: 'snapshot-expiry.failed',
    at,
    message: `The expired snapshot ${namesOf(left)} of ${record.name} was not deleted, and that is tried again at ${timeText(retryAt)}. ${error.detail}`,
    remedy: error.remedy,
    ...aboutOperation(operation),
  });
}
