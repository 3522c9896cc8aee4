/** A read can be this much behind what someone else did. */
const LAG_MS = 5000;

/** Within an operation that is about both, a machine starts only after what it depends on, and stops before it. */
export function order({ history, ledger, world, broken }) {
  /** The holder of each deployment, from when it began with no earlier call still running. */
  const running = new Map();

  function isAboutBoth({ action, trigger }, request, { status }, { first, then }) {
    // A revival starts only what was running, and a reboot that fails puts back what it can.
    if (!request) return action === 'power-off' || (action === 'power-on' && trigger === 'schedule');
    const isJudged = action.startsWith('power-') || (action === 'reboot' && status === 'succeeded');
    return isJudged && [first, then].every((name) => request.machines.includes(name));
  }

  const lastChange = ({ id }, upTo = Infinity) =>
    world.journal.power.findLast(({ machine }, index) => machine === id && index < upTo);

  function checkStart(name, index, first, delaySeconds) {
    const [{ at }, before] = [world.journal.power[index], lastChange(first, index)];
    if (before?.to !== 'on' || Date.parse(at) - Date.parse(before.at) < delaySeconds * 1000)
      broken('machines start in order', `${name}: one started at ${at}, after ${JSON.stringify(before)}`);
  }

  function checkNotCut({ name, observed }, { warnings = [] }, { id }) {
    const machine = observed.latest?.machines.find(({ platformId }) => platformId === id);
    const cut = warnings.find(
      ({ code, detail }) => code === 'forced-off' && detail.includes(`"${machine?.name}"`),
    );
    if (cut) broken('a graceful-only machine is never cut', `${name}: ${cut.detail}`);
  }

  return {
    onRecord({ name, work: { queue, run, calls } }, before) {
      const beginsNow =
        run?.begunAt && !(before?.work.run?.begunAt && before.work.queue[0].id === queue[0].id);
      if (!beginsNow) return;
      const isAlone = calls.every(({ state }) => state === 'succeeded' || state === 'failed');
      world.catchUp();
      running.set(name, isAlone && { ...queue[0], begunAt: run.begunAt, from: world.journal.power.length });
    },

    onOutcome({ id, record, outcome, request, inventory }) {
      const { name } = record;
      const [wanted, holder] = [history.orders?.[name], running.get(name)];
      if (!wanted || holder?.id !== id || ledger.hasPlatformExpired(name)) return;
      const [first, then] = [wanted.first, wanted.then].map((each) => inventory.machine(name, each));
      const isDisturbed = ledger.meddlings.some(
        (each) => each.name === name && Date.parse(each.at) >= Date.parse(holder.begunAt) - LAG_MS,
      );
      if (first && wanted.shutdown === 'graceful-only') checkNotCut(record, outcome, first);
      if (!first || !then || isDisturbed) return;

      if (holder.action === 'provision' && outcome.status === 'succeeded')
        checkStart(name, world.journal.power.indexOf(lastChange(then)), first, wanted.delaySeconds);
      if (ledger.retries.has(id) || !isAboutBoth(holder, request, outcome, wanted)) return;
      for (const [index, { machine, to, at }] of [...world.journal.power.entries()].slice(holder.from)) {
        if (machine === then.id && to === 'on') checkStart(name, index, first, wanted.delaySeconds);
        if (machine === first.id && to === 'off' && lastChange(then, index)?.to === 'on')
          broken(
            'machines stop in order',
            `${name}: ${wanted.first} stopped at ${at}, and ${wanted.then} ran`,
          );
      }
    },
  };
}
