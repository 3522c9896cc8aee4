// Every wait ends, and what stops or deletes machines does not queue for ever behind what only waits.
import type { Request } from '../../model/actions.ts';
import type { Call, DeploymentRecord, OperationHeader } from '../../model/records.ts';
import { isOpen } from './calls.ts';
import { OVERDUE_AFTER_SECONDS } from './polling.ts';
import { secondsBetween } from './time.ts';

/** A destroy, a hard stop, and the stop of an expired lease. */
export function isUrgent(request: Request, trigger: OperationHeader['trigger']): boolean {
  return (
    request.action === 'destroy' || (request.action === 'power-off' && (request.hard ?? trigger === 'lease'))
  );
}

/** The open calls that the holder has to see the end of before it goes on. */
export function awaitedCalls({ calls }: DeploymentRecord, holder: OperationHeader, now: string): Call[] {
  // A refresh reports on what others left open, and does not wait for it.
  if (holder.action === 'refresh') return [];
  const mayPass = holder.isUrgent ?? holder.action === 'renew-lease';
  const isStuck = (call: Call) =>
    call.operationId !== holder.id && secondsBetween(call.changedAt, now) > OVERDUE_AFTER_SECONDS;
  return calls.filter((call) => isOpen(call) && call.state !== 'unknown' && !(mayPass && isStuck(call)));
}
