// A deployment's lease and schedule, as the API shows them.
import type { Deployment } from '../../../model/api.ts';
import { formatDuration } from '../../../model/duration.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { timeText } from '../../../model/wording.ts';
import { statusOf } from '../standing.ts';
import { agendaOf, isPaused } from './agenda.ts';
import type { Circumstances } from './duty.ts';
import { limitOn } from './lease-terms.ts';
import { destroyTime, holdOn } from './lease.ts';
import { afterUnpaused } from './pauses.ts';

export type Timekeeping = Pick<Deployment, 'lease' | 'schedule' | 'holdUntil' | 'paused' | 'whyOff' | 'next'>;

export function explainTimekeeping(record: DeploymentRecord, circumstances: Circumstances): Timekeeping {
  const { now, policy } = circumstances;
  const { lease, schedule, observed, gone } = record;
  const hold = gone ? undefined : holdOn(record, circumstances);
  return {
    lease: {
      expiresAt: lease?.expiresAt ?? null,
      destroyAt: destroyTime(record, circumstances) ?? null,
      platformExpiresAt: observed?.platformExpiresAt ?? null,
      grace: lease ? formatDuration(lease.graceSeconds) : null,
      extendableUntil: (lease && limitOn(lease, policy, now)?.latest) ?? null,
      heldBecause: hold && hold.at <= now ? hold.reason : null,
    },
    schedule: schedule?.name ?? null,
    holdUntil: schedule?.holdUntil ?? null,
    paused: !gone && isPaused(circumstances),
    whyOff: whyOff(record),
    next: whatIsNext(record, circumstances),
  };
}

/** The next thing that its machines will notice. */
function whatIsNext(record: DeploymentRecord, circumstances: Circumstances): Deployment['next'] {
  const { pauses, now } = circumstances;
  const resumesAt = afterUnpaused(now, 0, pauses);
  if (!resumesAt) return null;
  for (const duty of agendaOf(record, { ...circumstances, now: resumesAt })) {
    const action = duty.kind === 'expire' ? 'power-off' : duty.kind === 'operation' && duty.request.action;
    const at = isPaused(circumstances) && duty.at < resumesAt ? resumesAt : duty.at;
    if (action && action !== 'renew-lease' && action !== 'refresh')
      return { at, action, reason: duty.reason };
  }
  return null;
}

function whyOff(record: DeploymentRecord): string | null {
  const { lease, schedule, observed, lastPowerChange: last, endpoint } = record;
  if (!observed?.machines.some(({ power }) => power === 'off' || power === 'suspended')) return null;
  if (lease?.expiry) return `Its lease ended at ${timeText(lease.expiresAt)}.`;
  if (statusOf(record) === 'expired') return `The lease that ${endpoint} itself has on it has ended.`;
  if (last?.to !== 'off')
    return 'No request, schedule or lease stopped it. It was made that way, or stopped from outside.';

  const by = {
    schedule: `The schedule${schedule ? ` ${schedule.name}` : ''}`,
    lease: 'Its lease',
    api: last.actor,
    console: last.actor,
  };
  return `${by[last.trigger]} stopped it at ${timeText(last.at)}.`;
}
