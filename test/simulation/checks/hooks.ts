import { isCalled } from '../identities.ts';

const PROMISE = 'what a hook handed out is given back';

/** The model IPAM holds exactly the addresses of the machines that exist. A callback's secret is written nowhere. */
export function hooks(stage) {
  const { history, ledger, broken } = stage;
  if (!history.hasHooks) return {};
  const oursIn = (inventory, deployment) =>
    inventory.machinesOf(deployment).filter((machine) => !ledger.isSomeoneElses(machine));
  const isInUse = (inventory, { deployment, machine }) =>
    machine
      ? oursIn(inventory, deployment).some((each) => isCalled(each, machine))
      : !ledger.records.get(deployment).gone;

  /** A create whose answer was lost is searched for during a day. */
  function mayYetAppear({ deployment }) {
    const { gone, work } = ledger.records.get(deployment);
    return !gone && work.lostCreates.length > 0;
  }

  function judge(inventory) {
    const leases = [...stage.hookServers.leases.values()].filter(
      ({ deployment }) => !ledger.isReleased(deployment),
    );
    for (const lease of leases.filter((each) => !isInUse(inventory, each) && !mayYetAppear(each)))
      broken(PROMISE, `${lease.deployment} still holds an address for "${lease.machine}"`);

    for (const [deployment, spec] of ledger.specs) {
      if (spec.catalog || spec.blueprint || spec.template || ledger.isReleased(deployment)) continue;
      for (const machine of oursIn(inventory, deployment)) {
        const lease = leases.find(
          (each) => each.deployment === deployment && each.machine && isCalled(machine, each.machine),
        );
        if (!lease) broken(PROMISE, `${machine.name} has no address from the IPAM`);
      }
    }
  }

  return {
    onText(text) {
      if ([...stage.hookServers.tokens].some((token) => text.includes(token)))
        broken('no secret gets out', text.slice(0, 300));
    },
    onRelease(released) {
      const inventory = ledger.inventory();
      for (const lease of released.filter((each) => each.machine && isInUse(inventory, each)))
        broken(PROMISE, `${lease.machine} still exists`);
    },
    atRest: judge,
    atEnd: judge,
  };
}
