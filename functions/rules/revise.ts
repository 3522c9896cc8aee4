// Copies of a record with something changed. A field that is given as undefined is cleared.
import type { DeploymentRecord } from '../../model/records/deployment.ts';
import type { Observation } from '../../model/observation.ts';
import type { InventoryItem } from '../../model/records/inventory.ts';
import type { Run } from '../../model/records/operation.ts';
import type { Expiry, Lease, PlatformLease, ScheduleUse } from '../../model/timekeeping.ts';

type Group = 'desired' | 'observed' | 'work' | 'automation' | 'outbox';

export type Revision = Partial<Omit<DeploymentRecord, Group | 'kind' | 'keptDisk'>> & {
  [Name in Group]?: Partial<DeploymentRecord[Name]>;
};

/** Each group keeps the fields that the revision leaves out. */
export function revised(record: DeploymentRecord, revision: Revision): DeploymentRecord {
  return {
    ...record,
    ...revision,
    desired: { ...record.desired, ...revision.desired },
    observed: { ...record.observed, ...revision.observed },
    work: { ...record.work, ...revision.work },
    automation: { ...record.automation, ...revision.automation },
    outbox: { ...record.outbox, ...revision.outbox },
  };
}

/** Has the tick review it at this time. */
export function dueAt(record: DeploymentRecord, reviewAt: string | undefined): DeploymentRecord {
  return revised(record, { automation: { reviewAt } });
}

// These change nothing on a record that lacks the part.

export function withRun(record: DeploymentRecord, changes: Partial<Run>): DeploymentRecord {
  const { run } = record.work;
  return run ? revised(record, { work: { run: { ...run, ...changes } } }) : record;
}

export function withLease(record: DeploymentRecord, changes: Partial<Lease>): DeploymentRecord {
  const { lease } = record.desired;
  return lease ? revised(record, { desired: { lease: { ...lease, ...changes } } }) : record;
}

export function withExpiry(record: DeploymentRecord, changes: Partial<Expiry>): DeploymentRecord {
  const expiry = record.desired.lease?.expiry;
  return expiry ? withLease(record, { expiry: { ...expiry, ...changes } }) : record;
}

export function withNotice(record: DeploymentRecord, changes: Partial<Expiry['notice']>): DeploymentRecord {
  const notice = record.desired.lease?.expiry?.notice;
  return notice ? withExpiry(record, { notice: { ...notice, ...changes } }) : record;
}

export function withSchedule(record: DeploymentRecord, changes: Partial<ScheduleUse>): DeploymentRecord {
  const { schedule } = record.desired;
  return schedule ? revised(record, { desired: { schedule: { ...schedule, ...changes } } }) : record;
}

export function withPlatformLease(
  record: DeploymentRecord,
  changes: Partial<PlatformLease>,
): DeploymentRecord {
  const { platformLease } = record.observed;
  return platformLease
    ? revised(record, { observed: { platformLease: { ...platformLease, ...changes } } })
    : record;
}

export function withItem(
  record: DeploymentRecord,
  platformId: string,
  changes: Partial<InventoryItem>,
): DeploymentRecord {
  const inventory = record.observed.inventory.map((item) =>
    item.platformId === platformId ? { ...item, ...changes } : item,
  );
  return revised(record, { observed: { inventory } });
}

export function withObservation(record: DeploymentRecord, changes: Partial<Observation>): DeploymentRecord {
  const { latest } = record.observed;
  return latest ? revised(record, { observed: { latest: { ...latest, ...changes } } }) : record;
}

/** The groups of a record to which nothing has happened yet. */
export function blankRecord(): Pick<DeploymentRecord, Group> {
  return {
    desired: { machines: [], declared: {}, management: 'full', protected: false, tags: {} },
    observed: { inventory: [], removed: [], duplicates: [], outputs: {}, drift: [] },
    work: { queue: [], pending: [], calls: [], lostCreates: [] },
    automation: {},
    outbox: { transfers: [], ended: [], unsent: [], eventCount: 0 },
  };
}
