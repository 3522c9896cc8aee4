// Cutting the power of a guest that was meant to shut down can corrupt its disks, so people are told.
import type { Machine } from '../../model/observation.ts';
import type { CallIntent } from '../../model/records/call.ts';
import { listOf } from '../../model/wording.ts';
import type { NeedOf } from '../rules/goals/change.ts';

type Warned = Pick<CallIntent, 'warning'>;

/** For a call that cuts the power of these machines in place of a shutdown. */
export function forcedOff(machines: Machine[]): Warned {
  const [live, running] = [
    machines.filter(({ power }) => power !== 'off'),
    machines.some(({ power }) => power === 'on'),
  ];
  if (live.length === 0) return {};
  const why = running ? 'did not shut down' : 'was not running, and could not be asked to shut down';
  const detail = `The power of ${listOf(live.map(({ name }) => name))} was cut, because the guest ${why}. Unsaved data may be lost.`;
  return { warning: { code: 'forced-off', detail } };
}

/** For the call that carries out a change of power without asking the guest. */
export function warningFor({ machine, to, hard }: NeedOf<'power'>): Warned {
  return to === 'off' && !hard ? forcedOff([machine]) : {};
}
