// Puts changes in the deployment's order. A change waits only for what its machine is ordered with, and not for a whole tier.
import type { Machine } from '../../../model/observation.ts';
import type { OrderEntry } from '../../../model/order.ts';
import { listOf } from '../../../model/wording.ts';
import { Dependencies, withMachinesToMake } from '../order/dependencies.ts';
import { orderWith } from '../order/entries.ts';
import { addSeconds, isAfter } from '../time.ts';
import { type Change, changesIn, type LocalChange, type NeedOf, ofKind, type Phase } from './change.ts';
import type { GoalContext } from './context.ts';

type Ordered = NeedOf<'power' | 'revert' | 'create-machine'>;
type Subject = Pick<Machine, 'name' | 'platformId'>;

/** `toMake` are machines that may not be there yet. */
export function dependenciesIn(
  { order, latest }: GoalContext,
  toMake: { name: string }[] = [],
): Dependencies {
  return new Dependencies(order, order.length > 0 ? withMachinesToMake(latest.machines, toMake) : []);
}

/** A request goes by the order that it asks for. */
export function withOrderOf(specs: OrderEntry[] | undefined, context: GoalContext): GoalContext {
  return { ...context, order: orderWith(context.order, specs ?? [], context.latest.machines) };
}

function subjectOf(change: Ordered): Subject {
  return change.kind === 'create-machine'
    ? { name: change.spec.name, platformId: change.key }
    : change.machine;
}

/** What may start now, the delays that the next are waiting out, and all that comes later. */
export function inStartOrder(changes: Ordered[], context: GoalContext): Phase[] {
  const dependencies = dependenciesIn(
    context,
    ofKind(changes, 'create-machine').map(({ spec }) => spec),
  );
  const [pending, delays] = [changes.map(subjectOf), delaysUnderWay(dependencies, context)];
  const turns = changes.map((change) => ({
    change,
    rank: dependencies.rankOf(subjectOf(change)),
    heldBy: dependencies.before(subjectOf(change), pending),
    delays: dependencies.before(subjectOf(change), delays),
  }));
  const awaited = new Set(turns.flatMap((turn) => (turn.heldBy.length > 0 ? [] : turn.delays)));
  const [now, later] = split(turns, (turn) => turn.heldBy.length + turn.delays.length === 0);
  return [now, [...awaited].map(({ wait }) => wait), later];
}

function delaysUnderWay(dependencies: Dependencies, { latest, runsSince, seenAt }: GoalContext) {
  return latest.machines.flatMap((machine) => {
    const { platformId, power } = machine;
    const since = runsSince.get(platformId);
    // A start that lies in the future was noted by a wrong clock.
    if (power !== 'on' || !since || isAfter(since, seenAt)) return [];
    const until = addSeconds(since, dependencies.placeOf(machine).delaySeconds);
    const wait: LocalChange = { kind: 'await-delay', key: `delay ${platformId}`, machine, until };
    return isAfter(until, seenAt) ? [{ platformId, wait }] : [];
  });
}

/** What may stop now, and all that comes later. */
export function inStopOrder(changes: Ordered[], context: GoalContext): Phase[] {
  const [dependencies, pending] = [dependenciesIn(context), changes.map(subjectOf)];
  const turns = changes.map((change) => ({
    change,
    rank: -dependencies.rankOf(subjectOf(change)),
    heldBy: dependencies.after(subjectOf(change), pending),
  }));
  return split(turns, ({ heldBy }) => heldBy.length === 0);
}

function split<Turn extends { change: Ordered; rank: number; heldBy: Subject[] }>(
  turns: Turn[],
  isReady: (turn: Turn) => boolean,
): [Change[], Change[]] {
  const later = turns.filter((turn) => !isReady(turn)).sort((a, b) => a.rank - b.rank);
  // A call on the whole deployment would also reach those that have to wait.
  const alone = (change: Ordered) =>
    change.kind === 'power' && later.length > 0 ? { ...change, forAll: false } : change;
  return [
    turns.filter(isReady).map(({ change }) => alone(change)),
    later.map(({ change, heldBy }) => ({
      ...alone(change),
      heldBy: heldBy.map(({ platformId }) => platformId),
    })),
  ];
}

/** What a failure leaves undone because of the order, in sentences. A change that was tried and is still needed has failed. */
export function consequencesIn(goal: Phase[], { tried }: GoalContext): string[] {
  const changes = changesIn(goal).filter(
    (change) => change.kind === 'power' || change.kind === 'create-machine',
  );
  const failed = changes.filter(({ key }) => tried.has(key));
  const namesOf = (some: Ordered[]) => listOf(some.map((change) => subjectOf(change).name));
  const starts = (change: Ordered) => change.kind !== 'power' || change.to === 'on';
  function heldBack(
    direction: (change: Ordered) => boolean,
    words: (held: string, causes: string) => string,
  ) {
    const holds = (cause: Ordered, { heldBy }: Ordered) => heldBy?.includes(subjectOf(cause).platformId);
    const held = changes.filter(
      (change) => direction(change) && failed.some((cause) => holds(cause, change)),
    );
    const causes = failed.filter((cause) => held.some((change) => holds(cause, change)));
    return held.length > 0 ? [words(namesOf(held), namesOf(causes))] : [];
  }
  const spared = ofKind(failed, 'power').filter(({ gracefulOnly }) => gracefulOnly);
  return [
    ...(spared.length > 0
      ? [
          `The power of ${namesOf(spared)} was not cut, because of shutdown: graceful-only. Only a hard power-off would try that.`,
        ]
      : []),
    ...heldBack(starts, (held, causes) => `What depends on ${causes} was not started: ${held}.`),
    ...heldBack(
      (change) => !starts(change),
      (held, causes) => `What ${causes} depends on was not stopped: ${held}.`,
    ),
  ];
}
