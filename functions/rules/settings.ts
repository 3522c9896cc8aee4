// What is changed on the record alone, by a PATCH or by a file.
import type { PlannedChange } from '../../model/api.ts';
import type { DeploymentRecord } from '../../model/records/deployment.ts';
import { formatDuration } from '../../model/duration.ts';
import type { LeasePolicy } from '../../model/lease.ts';
import type { DeploymentPatch, DeploymentSpec } from '../../model/spec.ts';
import { replaceLease } from './automation/entries.ts';
import { digest } from './digest.ts';
import { sameName } from './goals/context.ts';
import { machinesMatching } from './goals/select.ts';
import { itemsById } from './inventory/inventory.ts';
import { newLease } from './leases/terms.ts';
import { describeOrder, wantOrder } from './order/entries.ts';
import { planLine } from './plan/lines.ts';
import { dueAt, revised, withLease, withObservation } from './revise.ts';
import { attachedNow } from './schedules/schedule.ts';
import { hasCome } from './time.ts';

/** A record, and the lines of a plan that say how it differs from the one before. */
export interface Changed {
  record: DeploymentRecord;
  changes: PlannedChange[];
}

export function applyPatch(
  record: DeploymentRecord,
  patch: DeploymentPatch,
  policy: LeasePolicy,
  now: string,
): Changed {
  const { name, desired, work } = record;
  const { owner = record.owner, team = record.team, lease, schedule } = patch;
  const { tags = desired.tags, management = desired.management } = patch;
  // Only the latest is shown, and the one before it then is.
  const dismissed = patch.failure === null ? work.failures?.at(-1) : undefined;

  let next = revised(record, {
    owner,
    team,
    desired: { tags, management, protected: patch.protected ?? desired.protected },
    work: { failures: work.failures?.filter((failure) => failure !== dismissed) },
  });
  // Its grace did not run while Tenure only observed it, and what people were told then is long forgotten.
  if (desired.management === 'observe' && management === 'full')
    next = withLease(next, { expiry: undefined });
  if (lease !== undefined) next = replaceLease(next, lease ? newLease(lease, policy, now) : undefined, now);
  if (schedule !== undefined && !sameName(schedule ?? '', desired.schedule?.name ?? ''))
    next = revised(next, { desired: { schedule: schedule ? attachedNow(schedule, now) : undefined } });

  const before = settingsOf(record);
  const changes = Object.entries(settingsOf(next)).flatMap(([field, to]) => {
    const from = before[field as keyof typeof before];
    return digest(from) === digest(to) ? [] : [planLine(name, field, from, to, noteOn(field, next, now))];
  });
  return {
    record: changes.length > 0 ? dueAt(next, now) : next,
    changes: dismissed ? [...changes, planLine(name, 'failure', dismissed.operationId, null)] : changes,
  };
}

/** A lease that an import gave runs down while Tenure only observes. */
function noteOn(field: string, { desired: { management, lease } }: DeploymentRecord, now: string) {
  const stopsNow = field === 'management' && management === 'full' && lease && hasCome(lease.expiresAt, now);
  return stopsNow ? { note: 'The lease has ended, so the machines are stopped at once.' } : {};
}

/** Refreshes and operations do not change it, so a conditional change is refused only for another person's. */
export function versionOf(record: DeploymentRecord): string {
  return digest(record.id, settingsOf(record));
}

function settingsOf({ owner, team, desired }: DeploymentRecord) {
  const { tags, management, schedule, lease } = desired;
  return {
    tags,
    protected: desired.protected,
    owner,
    team,
    management,
    schedule: schedule?.name ?? null,
    'lease.expiresAt': lease?.expiresAt ?? null,
    'lease.grace': lease ? formatDuration(lease.graceSeconds) : null,
  };
}

/** A file's lease applies only at creation, and no file clears protection or a tag that a hook set. */
export function applyFileSettings(
  record: DeploymentRecord,
  spec: DeploymentSpec,
  policy: LeasePolicy,
  now: string,
): Changed {
  const { schedule, waitFor = record.desired.waitFor } = spec;
  const setByHooks = Object.entries(record.hooks?.tags ?? {}).filter(
    ([key, value]) => record.desired.tags[key] === value,
  );
  const tags = spec.tags && { ...spec.tags, ...Object.fromEntries(setByHooks) };
  const patch = { schedule, tags, ...(spec.protected && { protected: true }) };
  const patched = applyPatch(revised(record, { desired: { waitFor } }), patch, policy, now);
  const marked = markDisksToKeep(patched.record, spec);
  const ordered = wantOrder(marked.record, spec.machines ?? []);
  const exists = (name: string) => machinesMatching(name, record.observed.latest?.machines ?? []).length > 0;
  const reordered = describeOrder(record.desired.order ?? [], ordered.desired.order ?? [], exists);
  return { record: ordered, changes: [...patched.changes, ...marked.changes, ...reordered] };
}

function markDisksToKeep(record: DeploymentRecord, spec: DeploymentSpec): Changed {
  const [items, machines] = [itemsById(record), record.observed.latest?.machines ?? []];
  const marks = new Map<string, { keep: boolean; line: PlannedChange }>();
  for (const { name, disks = [] } of spec.machines ?? []) {
    for (const machine of machinesMatching(name, machines)) {
      for (const disk of machine.disks) {
        const { keep } = disks.find((diskSpec) => sameName(diskSpec.name, disk.name)) ?? {};
        const item = items.get(disk.platformId);
        if (!item || disk.foreign || keep === undefined || keep === (item.keep ?? false)) continue;
        marks.set(disk.platformId, {
          keep,
          line: planLine(machine.name, `disks.${disk.name}.keep`, !keep, keep),
        });
      }
    }
  }

  function marked<Thing extends { platformId: string }>(thing: Thing): Thing {
    const mark = marks.get(thing.platformId);
    return mark ? { ...thing, keep: mark.keep } : thing;
  }
  const next = revised(record, { observed: { inventory: record.observed.inventory.map(marked) } });
  return {
    record: withObservation(next, {
      machines: machines.map((machine) => ({ ...machine, disks: machine.disks.map(marked) })),
    }),
    changes: [...marks.values()].map(({ line }) => line),
  };
}
