// What is changed on the record alone, by a PATCH or by a file.
import type { PlannedChange } from '../../model/api.ts';
import { formatDuration } from '../../model/duration.ts';
import type { LeasePolicy } from '../../model/lease.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import type { DeploymentPatch, DeploymentSpec } from '../../model/spec.ts';
import { digest } from './digest.ts';
import { sameName } from './goals/context.ts';
import { itemsById } from './inventory/inventory.ts';
import { planLine } from './plan/lines.ts';
import { machinesMatching } from './goals/select.ts';
import { replaceLease } from './automation/entries.ts';
import { newLease } from './leases/terms.ts';
import { attachedNow } from './schedules/schedule.ts';

/** Answers with what it changed. */
export function applyPatch(
  record: DeploymentRecord,
  patch: DeploymentPatch,
  policy: LeasePolicy,
  now: string,
): PlannedChange[] {
  const { lease, schedule, failure, endpoint, reason, ...plain } = patch;
  const before = settingsOf(record);
  Object.assign(record, plain);
  // Its grace did not run while Tenure only observed it, and what people were told then is long forgotten.
  if (record.lease && before.management === 'observe' && record.management === 'full')
    record.lease.expiry = undefined;
  // Only the latest is shown, and the one before it then is.
  const dismissed = failure === null ? record.failures?.pop() : undefined;
  if (lease !== undefined) replaceLease(record, lease ? newLease(lease, policy, now) : undefined, now);
  if (schedule !== undefined && !sameName(schedule ?? '', before.schedule ?? ''))
    record.schedule = schedule ? attachedNow(schedule, now) : undefined;

  const changes = Object.entries(settingsOf(record)).flatMap(([field, to]) => {
    const from = before[field as keyof typeof before];
    return digest(from) === digest(to) ? [] : [planLine(record.name, field, from, to)];
  });
  if (changes.length > 0) record.reviewAt = now;
  return dismissed ? [...changes, planLine(record.name, 'failure', dismissed.operationId, null)] : changes;
}

/** Refreshes and operations do not change it, so a conditional change is refused only for another person's. */
export function versionOf(record: DeploymentRecord): string {
  return digest(record.id, settingsOf(record));
}

function settingsOf({ tags, owner, team, schedule, lease, management, ...record }: DeploymentRecord) {
  return {
    tags,
    protected: record.protected,
    owner,
    team,
    management,
    schedule: schedule?.name ?? null,
    'lease.expiresAt': lease?.expiresAt ?? null,
    'lease.grace': lease ? formatDuration(lease.graceSeconds) : null,
  };
}

/** A file's lease applies only at creation, and no file clears protection. */
export function applyFileSettings(
  record: DeploymentRecord,
  spec: DeploymentSpec,
  policy: LeasePolicy,
  now: string,
): PlannedChange[] {
  const { tags, schedule, waitFor = record.waitFor } = spec;
  record.waitFor = waitFor;
  const patch = { schedule, ...(tags && { tags }), ...(spec.protected && { protected: true }) };
  return [...applyPatch(record, patch, policy, now), ...markDisksToKeep(record, spec)];
}

function markDisksToKeep(
  record: DeploymentRecord,
  { machines: wishes = [] }: DeploymentSpec,
): PlannedChange[] {
  const items = itemsById(record);
  const changes: PlannedChange[] = [];
  for (const { name, disks = [] } of wishes) {
    for (const machine of machinesMatching(name, record.observed?.machines ?? [])) {
      for (const disk of machine.disks) {
        const { keep } = disks.find((wish) => sameName(wish.name, disk.name)) ?? {};
        const item = items.get(disk.platformId);
        if (!item || disk.foreign || keep === undefined || keep === (item.keep ?? false)) continue;
        changes.push(planLine(machine.name, `disks.${disk.name}.keep`, !keep, keep));
        item.keep = disk.keep = keep;
      }
    }
  }
  return changes;
}
