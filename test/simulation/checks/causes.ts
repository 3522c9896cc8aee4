import { isCalled } from '../identities.ts';

/** What Tenure says happened, happened: the cause that it records for a power change is the true one. */
export function causes({ ledger, world, broken }) {
  /** Who really did it, for each time that the machine got this power. */
  function trueCauses(machine, to) {
    return world.journal.power
      .filter((change) => change.machine === machine && change.to === to)
      .map(({ at }) => {
        if (ledger.meddlings.some((each) => each.machineId === machine && each.at === at)) return 'outside';
        return world.journal.expiries.some((each) => each.at === at) ? 'platform-lease' : 'tenure';
      });
  }

  /** If Tenure was changing that very machine too, nobody can tell which of the two did it. */
  function wasChanging(operationId, machine) {
    const { machines, disk } = ledger.requests.get(operationId) ?? {};
    const item = ledger.inventory().get(machine);
    return (
      !item || disk !== undefined || !machines || machines.some((name) => isCalled(item, name.name ?? name))
    );
  }

  return {
    onRecord({ name, observed }, before) {
      for (const [machine, change] of Object.entries(observed.powerChanges ?? {})) {
        const { to, at, cause, operationId } = change;
        const earlier = before?.observed.powerChanges?.[machine];
        if (cause === 'found' || (earlier?.at === at && earlier.to === to)) continue;
        const truths = trueCauses(machine, to);
        const isTrue = operationId
          ? truths.at(-1) === 'tenure' || wasChanging(operationId, machine)
          : truths.includes(cause);
        if (!isTrue)
          broken('a recorded cause is true', `${name}: ${JSON.stringify(change)}, not ${truths.at(-1)}`);
      }
    },
  };
}
