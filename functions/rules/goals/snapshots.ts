import type { RequestTo } from '../../../model/actions.ts';
import type { Machine, Snapshot } from '../../../model/observation.ts';
import { invalidInput, NeedsConsent, Refusal } from '../../../model/problem.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import { type Change, deletionKey, type Phase } from './change.ts';
import { powerChanges } from './power.ts';
import { asTheyAreNow, isOwnWork, itemFor, type GoalContext } from './context.ts';

function deleting(machine: Machine, snapshot: Snapshot): Change {
  return { kind: 'delete-snapshot', key: deletionKey(snapshot), machine, snapshot };
}

/** A snapshot that is replaced goes only after its successor is there, unless the platform does both at once. */
export function takingSnapshots(
  machines: Machine[],
  { name, replace }: RequestTo<'snapshot'>,
  context: GoalContext,
): Phase[] {
  const [taking, dropping]: [Change[], Change[]] = [[], []];
  for (const machine of asTheyAreNow(machines, context)) {
    const { snapshots = [] } = machine;
    if (machine.disks.some(({ ephemeral }) => ephemeral))
      throw new Refusal(
        'not-on-offer',
        `${machine.name} has an ephemeral disk, which cannot be snapshotted.`,
      );
    const holdsOneSnapshot = context.holdsOneSnapshot && !machine.holdsSeveralSnapshots;
    const isNew = (snapshot: Snapshot) => snapshot.name === name && isOwnWork(context, snapshot);
    const inTheWay = snapshots.filter(
      (snapshot) => !isNew(snapshot) && (holdsOneSnapshot || snapshot.name === name),
    );
    const [replaces] = inTheWay;
    if (replaces && !replace) {
      const why = holdsOneSnapshot ? 'and its platform holds only one' : 'so choose another name';
      throw new NeedsConsent(
        `${machine.name} has a snapshot "${replaces.name}", ${why}. Going ahead would lose that one.`,
        'replace',
      );
    }
    if (!snapshots.some(isNew))
      taking.push({ kind: 'snapshot', key: `snapshot ${machine.platformId}`, machine, name, replaces });
    if (!holdsOneSnapshot) dropping.push(...inTheWay.map((snapshot) => deleting(machine, snapshot)));
  }
  return [taking, dropping];
}

function snapshotCalled(name: string | undefined, { name: machine, snapshots }: Machine): Snapshot {
  if (!snapshots)
    throw new Refusal(
      'platform-refused',
      `Tenure cannot list the snapshots of ${machine}. Check the account’s rights.`,
    );
  const matches = snapshots.filter(
    (snapshot) => name === undefined || snapshot.name === name || snapshot.platformId === name,
  );
  const [only, another] = matches;
  if (only && !another) return only;
  const names = snapshots.map((snapshot) => snapshot.name);
  const message = only
    ? `Say which snapshot of ${machine}: ${listOf(matches.map((match) => (name ? match.platformId : match.name)))}.`
    : `${machine} has no snapshot${name ? ` "${name}". ${suggest(name, names)}` : '.'}`;
  throw invalidInput({ path: 'name', message });
}

const revertKey = ({ platformId }: Machine) => `revert ${platformId}`;

/** A revert leaves nothing to read back, so the finished task is its proof. */
export function reverting(machines: Machine[], name: string | undefined, context: GoalContext): Phase[] {
  const { carriedOut, latest } = context;
  const changes = machines.map((machine): Change => {
    const snapshot = snapshotCalled(name, machine);
    return {
      kind: 'revert',
      key: revertKey(machine),
      machine,
      snapshot,
      to: itemFor(context, snapshot)?.hardware,
    };
  });
  // A read that lags still has the power from before, which would pass for the power that is wanted.
  const hasShown = ({ platformId, power }: Machine) =>
    ['on', 'off'].some((to) => carriedOut.has(`power ${to} ${platformId}`)) ||
    latest.machines.some((now) => now.platformId === platformId && now.power !== power);
  return [
    changes.filter(({ key }) => !carriedOut.has(key)),
    machines.every(hasShown) ? [] : [{ kind: 'await-sign', key: 'sign', isRequired: false }],
  ];
}

/** A revert leaves a machine with the power that its snapshot has. One that was running runs again, and any other is off. */
export function powerAfterRevert(before: Machine[], context: GoalContext): Phase[] {
  const reverted = before.filter((machine) => context.carriedOut.has(revertKey(machine)));
  const ending = (isOn: boolean) =>
    context.latest.machines.filter((now) =>
      reverted.some(({ platformId, power }) => platformId === now.platformId && (power === 'on') === isOn),
    );
  return [powerChanges(ending(true), 'on', context), powerChanges(ending(false), 'off', context)];
}

export function deletingSnapshots(
  machines: Machine[],
  name: string | undefined,
  context: GoalContext,
): Change[] {
  return machines.flatMap((before) => {
    const isThere = before.snapshots?.some((snapshot) => snapshot.name === name);
    const wentAlready = [...context.inventory, ...context.removed].some(
      (item) => item.kind === 'other' && item.machineId === before.platformId && item.name === name,
    );
    if (!isThere && wentAlready) return [];
    const { platformId } = snapshotCalled(name, before);
    return asTheyAreNow([before], context).flatMap((machine) =>
      (machine.snapshots ?? [])
        .filter((snapshot) => snapshot.platformId === platformId)
        .map((snapshot) => deleting(machine, snapshot)),
    );
  });
}

/** Reading snapshots can cost a request for each machine, so most actions go without. */
