import { MINUTE } from '../virtual-clock.ts';

/** For the tick, the queue and the deletion itself. */
const LEEWAY = 3 * MINUTE;

/** A snapshot is deleted when it expires, and neither before that nor if it was never asked to. */
export function snapshots({ clock, ledger, broken }) {
  /** Those whose operation succeeded, while they are there. */
  const taken = new Set();
  /** The deployments on which an expiry has failed or was cancelled, and so pauses before its next try. */
  const setBack = new Set();

  function mayGoEarly({ deployment, name }) {
    return (
      ledger.isCondemned(deployment) ||
      ledger.accepted('delete-snapshot', deployment).some((request) => request.name === name) ||
      ledger.accepted('remove-machines', deployment).length > 0 ||
      ledger.accepted('snapshot', deployment).filter(({ replace }) => replace).length > 1
    );
  }

  return {
    onOutcome({ id, record, outcome, request, inventory }) {
      if (outcome.status !== 'succeeded' && ledger.actions.get(id)?.endsWith('delete-snapshot'))
        setBack.add(record.name);
      if (outcome.status !== 'succeeded' || request?.action !== 'snapshot') return;
      const { deployment, name, expiresIn, machines } = request;
      const machine = inventory.machine(deployment, machines[0]);
      const snapshot = machine?.snapshots.findLast((each) => (each.name ?? name) === name);
      const life = expiresIn ? parseInt(expiresIn) * MINUTE : Infinity;
      if (snapshot)
        taken.add({ deployment, name, machineId: machine.id, ...snapshot, life, seenAt: clock.time });
    },

    onPlatform(inventory) {
      for (const each of taken) {
        const machine = inventory.get(each.machineId);
        if (machine?.snapshots.some(({ takenAt }) => takenAt === each.takenAt)) continue;
        taken.delete(each);
        if (machine && clock.time < each.takenAt + each.life && !mayGoEarly(each))
          broken('a snapshot stays until it expires', `${each.name} of ${each.deployment}`);
      }
    },

    atRest() {
      for (const { deployment, name, seenAt, life } of taken) {
        const isExcused = setBack.has(deployment) || ledger.isReleased(deployment);
        if (clock.time > seenAt + life + LEEWAY && !isExcused)
          broken('a snapshot that has expired is deleted', `${name} of ${deployment}`);
      }
    },
  };
}
