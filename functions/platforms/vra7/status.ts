// A machine's status is free text, such as "Off (Reconfigure failed, waiting to retry)".
import type { Power } from '../../../model/observation.ts';

type Status = string | null | undefined;

export function powerIn(status: Status): Power {
  const word = /^\s*([a-z]+)/.exec(status?.toLowerCase() ?? '')?.[1];
  return word === 'on' || word === 'off' || word === 'suspended' ? word : 'unknown';
}

/** A failed Reconfigure holds its machine until someone executes it again or cancels it. */
export const isParked = (status: Status) => /reconfigure failed/i.test(status ?? '');

export const isChangingPower = (status: Status) => /^(turning|shutting|rebooting)/i.test(status ?? '');
