// What an import's settings will come to. The machines are someone's, and running, so each surprise has a note.
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { formatDuration } from '../../../model/duration.ts';
import { FIRST_START, FIRST_STOP } from '../../../model/import.ts';
import type { Observation } from '../../../model/observation.ts';
import type { NamedSchedule } from '../../../model/schedule.ts';
import { timeText } from '../../../model/wording.ts';
import { afterGrace } from '../leases/terms.ts';
import { nextOfEachKind } from '../schedules/boundaries.ts';
import { HOUR, secondsBetween } from '../time.ts';
import { planLine } from './lines.ts';

export interface Prospect {
  seen: Observation;
  schedule?: NamedSchedule;
  /** Neither the request nor the platform names an owner. */
  isOwnerless: boolean;
}

const ONLY_OBSERVED = 'does nothing until the deployment’s management is full.';

export function describeSettings(record: DeploymentRecord, prospect: Prospect): PlannedChange[] {
  const { name, owner, desired, keptDisk } = record;
  const { tags, lease, schedule, management } = desired;
  const line = (field: string, to: PlannedChange['to'] | undefined, note?: string | false) =>
    to === undefined ? [] : [planLine(keptDisk?.name ?? name, field, null, to, note ? { note } : {})];
  const isObserved = management === 'observe' && !keptDisk;
  return [
    ...line('team', record.team),
    ...line(
      'owner',
      owner,
      prospect.isOwnerless && 'The platform names no owner, so whoever imports the deployment owns it.',
    ),
    ...line('tags', Object.keys(tags).length > 0 ? tags : undefined),
    ...line(
      'lease.expiresAt',
      lease?.expiresAt,
      isObserved && `The lease counts from now, and ${ONLY_OBSERVED}`,
    ),
    ...line('schedule', schedule?.name, isObserved && `The schedule ${ONLY_OBSERVED}`),
    ...line(
      'lease.platformExpiresAt',
      prospect.seen.platformExpiresAt,
      isObserved &&
        'The platform has its own lease on the deployment, which runs out unless someone renews it. Tenure renews it only when management is full.',
    ),
    ...(isObserved ? [] : [...leaseStop(record), ...scheduledChanges(record, prospect)]),
  ];
}

const stopped = (seconds: number) =>
  `The deployment will be stopped${seconds <= HOUR ? ' within the hour,' : ''}`;

function leaseStop({ name, createdAt, desired: { lease } }: DeploymentRecord): PlannedChange[] {
  if (!lease) return [];
  const seconds = Math.round(secondsBetween(createdAt, lease.expiresAt));
  const note = `${stopped(seconds)} when its lease ends in ${formatDuration(seconds)}, and destroyed ${afterGrace(lease)}.`;
  return [planLine(name, FIRST_STOP, null, lease.expiresAt, { note })];
}

/** A schedule waits for its next boundary, and then holds for all machines, however long one has been off. */
function scheduledChanges(
  { name, createdAt }: DeploymentRecord,
  { seen, schedule }: Prospect,
): PlannedChange[] {
  if (!schedule) return [];
  return nextOfEachKind(schedule, createdAt).flatMap(({ at, power }) => {
    if (seen.machines.every((machine) => machine.power === power)) return [];
    const by = `by the schedule ${schedule.name}, at ${timeText(at)}.`;
    return power === 'off'
      ? planLine(name, FIRST_STOP, null, at, { note: `${stopped(secondsBetween(createdAt, at))} ${by}` })
      : planLine(name, FIRST_START, null, at, { note: `Machines that are off now will be started ${by}` });
  });
}
