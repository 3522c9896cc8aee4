// A deployment's lease and schedule, as the API shows them.
import type { Deployment } from '../../../model/api.ts';
import { formatDuration } from '../../../model/duration.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { agendaOf, isPaused } from './agenda.ts';
import type { Circumstances } from './duty.ts';
import { limitOn } from './lease-terms.ts';
import { destroyTime, holdOn } from './lease.ts';
import { afterUnpaused } from './pauses.ts';
import { whyOff } from './why-off.ts';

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
