/** A read can be this much older than the platform. */
const STALE_MS = 5000;
/** Between a record's being worked out and its being stored. */
const WRITE_MS = 200;

const lengthOf = (spans) => spans.reduce((sum, [from, to]) => sum + Math.max(0, to - from), 0);

/** The hours that are reported are those in the simulator's journal, but for the time in which a change could be unseen. */
export function usage({ clock, world, broken }) {
  /** Each time that a deployment has had a machine: from when to when, and when it read the machine's power. */
  const custodies = [];

  function compare({ machine, from, to = clock.time, reads, unclear }) {
    const changes = world.journal.power
      .filter((change) => change.machine === machine)
      .map((change) => ({ at: Date.parse(change.at), isOn: change.to === 'on' }));
    const within = (start, end) => [Math.max(start, from), Math.min(end, to)];
    const seenAt = (at) => reads.find(({ readAt }) => readAt >= at + STALE_MS)?.savedAt ?? to;
    return {
      onMs: lengthOf(
        changes.flatMap(({ at, isOn }, index) => (isOn ? [within(at, changes[index + 1]?.at ?? to)] : [])),
      ),
      unseenMs: lengthOf([
        ...changes.map(({ at }) => within(at, seenAt(at))),
        ...unclear.map(([start, end = to]) => [start, end]),
        [0, 2 * WRITE_MS],
      ]),
    };
  }

  return {
    onRecord({ id, name, gone, observed }) {
      const seen =
        gone || observed.inventory.length === 0 ? [] : [observed.latest ?? [], observed.duplicates].flat();
      const machines = seen.flatMap((each) => each.machines);
      const open = custodies.filter((custody) => custody.id === id && custody.to === undefined);
      for (const custody of open)
        if (!machines.some(({ platformId }) => platformId === custody.machine)) custody.to = clock.time;
      for (const { platformId: machine, power, stillAllocated, unreadable } of machines) {
        let custody = open.find((each) => each.machine === machine);
        if (!custody)
          custodies.push((custody = { id, name, machine, from: clock.time, reads: [], unclear: [] }));
        // The journal does not say whether a machine that is off is allocated.
        const isClear = power !== 'unknown' && !stillAllocated && !unreadable;
        if (isClear) custody.reads.push({ readAt: Date.parse(observed.at), savedAt: clock.time });
        const doubt = custody.unclear.find((span) => span.length === 1);
        if (isClear) doubt?.push(clock.time);
        else if (!doubt) custody.unclear.push([clock.time]);
      }
    },

    onUsage({ items }) {
      for (const name of new Set([...custodies.map((each) => each.name), ...items.map(({ key }) => key)])) {
        const figures = custodies.filter((each) => each.name === name).map(compare);
        const hours = (figure) => figures.reduce((sum, each) => sum + each[figure], 0) / 3_600_000;
        const reported = items.find(({ key }) => key === name)?.machineHours ?? 0;
        if (Math.abs(reported - hours('onMs')) > hours('unseenMs') + 0.0001)
          broken(
            'the hours are true',
            `${name} has ${reported} machine hours. The journal has ${hours('onMs')}, of which ${hours('unseenMs')} could be unseen`,
          );
      }
    },
  };
}
