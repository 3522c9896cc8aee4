import type { Machine } from '../../../model/observation.ts';
import type { Choice, PlannedCall, Subject } from '../../lifecycle/ports/adapter.ts';
import { type Change, type NeedOf, ofKind } from '../../rules/goals/change.ts';
import { forcedOff } from '../forced-off.ts';
import { callFor } from '../ways.ts';
import type { PlatformRequest } from './call-kinds.ts';
import { powering, undeploying } from './requests.ts';

type Call = PlannedCall<PlatformRequest>;

interface Target {
  name: string;
  platformId: string;
}

/** `guests` are the machines that are meant to shut down, and not just to lose their power. */
export function waysToStop(
  change: Change,
  { name, platformId }: Target,
  guests: Machine[],
  covered = [change],
): Call[] {
  const covers = covered.map(({ key }) => key);
  const askGuest = guests.some(({ power }) => power === 'on' || power === 'unknown');
  const mayForce = !(change.kind === 'power' && change.gracefulOnly);
  const ways = [...(askGuest ? (['shutdown'] as const) : []), ...(mayForce ? (['powerOff'] as const) : [])];
  return ways.map((how) =>
    callFor(
      change,
      how,
      `${how === 'shutdown' ? 'Shut down' : 'Power off'} ${name}`,
      undeploying(platformId, how),
      { key: `${how} ${platformId}`, covers, ...(how === 'powerOff' && forcedOff(guests)) },
    ),
  );
}

export function vAppOf({ name, platformId = '' }: Subject): Target {
  return { name, platformId };
}

/** Power goes to the vApp only when it is meant for all its machines. */
export function waysToPower(change: NeedOf<'power'>, { changes }: Choice, subject: Subject): Call[] {
  const { machine, to, hard, forAll } = change;
  if (to === 'suspended')
    return [callFor(change, 'suspend', `Suspend ${machine.name}`, powering(machine.platformId, 'suspend'))];

  const covered = forAll ? ofKind(changes, 'power') : [change];
  const target = forAll ? vAppOf(subject) : machine;
  if (to === 'off')
    return waysToStop(change, target, hard ? [] : covered.map((other) => other.machine), covered);
  const starting = ({ name, platformId }: Target, covered: Change[]) =>
    callFor(change, 'powerOn', `Power on ${name}`, powering(platformId, 'powerOn'), {
      key: `powerOn ${platformId}`,
      covers: covered.map(({ key }) => key),
    });
  // Whether a vApp that is partly running can be started is not documented.
  const alone = starting(machine, [change]);
  return forAll ? [{ ...starting(target, covered), fallback: 'on-refusal' }, alone] : [alone];
}

/** A guest gets to flush only the disks that will outlive it. */
const hasDisksThatStay = ({ power, disks }: Machine) =>
  power === 'on' && disks.some(({ independent }) => independent);

/** vCD goes by `deployed`, not by power. One machine is stopped on its own, never through its vApp. */
export function waysToStopForDeletion({ changes }: Choice, subject: Subject): Call[] {
  const deployed = ofKind(changes, 'stop-to-delete').filter(({ machine }) => machine.adapterState?.deployed);
  const [first] = deployed;
  if (!first) return [];
  if (!first.inTeardown) return waysToStop(first, first.machine, [first.machine].filter(hasDisksThatStay));
  return waysToStop(
    first,
    vAppOf(subject),
    deployed.map(({ machine }) => machine).filter(hasDisksThatStay),
    deployed,
  );
}
