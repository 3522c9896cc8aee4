import type { RequestTo } from '../../../model/actions.ts';
import type { Machine, Snapshot } from '../../../model/observation.ts';
import { invalidInput, NeedsConsent, Refusal } from '../../../model/problem.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import { type Change, deletionKey, type NeedOf, type Phase } from './change.ts';
import { powerChanges, starting, stopping } from './power.ts';
import { inStopOrder } from './sequence.ts';
import { asTheyAreNow, isOwnWork, itemFor, type GoalContext } from './context.ts';
import { pickedAtFirst } from './targets.ts';

function deleting(machine: Machine, snapshot: Snapshot): Change {
  return { kind: 'delete-snapshot', key: deletionKey(snapshot), machine, snapshot };
}

/** A snapshot that is replaced goes only after its successor is there, unless the platform does both at once. */
export function takingSnapshots(
  machines: Machine[],
  { name, replace, expiresIn }: RequestTo<'snapshot'>,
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
      taking.push({
        kind: 'snapshot',
        key: `snapshot ${machine.platformId}`,
        machine,
        name,
        replaces,
        expiresIn,
      });
    if (!holdsOneSnapshot) dropping.push(...inTheWay.map((snapshot) => deleting(machine, snapshot)));
  }
  return [taking, dropping];
}

const isCalled = (name: string | undefined) => (snapshot: Snapshot) =>
  name === undefined || snapshot.name === name || snapshot.platformId === name;

function snapshotCalled(name: string | undefined, { name: machine, snapshots }: Machine): Snapshot {
  if (!snapshots)
    throw new Refusal(
      'platform-refused',
      `Tenure cannot list the snapshots of ${machine}. Check the account’s rights.`,
    );
  const matches = snapshots.filter(isCalled(name));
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
  const changes = machines.map((machine): NeedOf<'revert'> => {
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
    // A revert stops its machine.
    ...inStopOrder(
      changes.filter(({ key }) => !carriedOut.has(key)),
      context,
    ),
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
  return [
    ...starting(ending(true), context),
    ...stopping(powerChanges(ending(false), 'off', context), context),
  ];
}

/** With `allMachines`, a machine that has no such snapshot is passed over, unless none has. */
export function deletingSnapshots(request: RequestTo<'delete-snapshot'>, context: GoalContext): Change[] {
  const { name, ids, allMachines } = request;
  if (ids) return deletingByIds(new Set(ids), context);
  const machines = pickedAtFirst(request, context);
  const known = [...context.inventory, ...context.removed];
  const hadIt = new Set(
    known.filter((item) => item.kind === 'other' && item.name === name).map(({ machineId }) => machineId),
  );
  const mayHaveIt = ({ snapshots }: Machine) => snapshots?.some(isCalled(name)) ?? true;
  const passesOver = allMachines && machines.some((each) => mayHaveIt(each) || hadIt.has(each.platformId));
  const meant = machines
    .filter((machine) => mayHaveIt(machine) || !(passesOver || hadIt.has(machine.platformId)))
    .map((machine) => ({ machine, snapshot: snapshotCalled(name, machine) }));
  const meantIds = new Set(meant.map(({ snapshot }) => snapshot.platformId));
  return deletingFrom(
    asTheyAreNow(
      meant.map(({ machine }) => machine),
      context,
    ),
    meantIds,
  );
}

/** One that has gone is found in the inventory, so that deleting it again succeeds. */
function deletingByIds(ids: Set<string>, { latest, inventory, removed }: GoalContext): Change[] {
  const present = latest.machines.flatMap(({ snapshots = [] }) => snapshots);
  const parts = [...inventory, ...removed].filter(({ kind, machineId }) => kind === 'other' && machineId);
  const known = new Set([...present, ...parts].map(({ platformId }) => platformId));
  const unknown = [...ids].filter((id) => !known.has(id));
  if (unknown.length > 0)
    throw invalidInput({ path: 'ids', message: `The deployment has no snapshot ${listOf(unknown)}.` });
  return deletingFrom(latest.machines, ids);
}

function deletingFrom(machines: Machine[], ids: Set<string>): Change[] {
  return machines.flatMap((machine) =>
    (machine.snapshots ?? [])
      .filter(({ platformId }) => ids.has(platformId))
      .map((snapshot) => deleting(machine, snapshot)),
  );
}
