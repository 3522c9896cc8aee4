import { identityOf, isCalled } from '../identities.ts';

/** vRA 7 does not tell the ids of a parked machine's disks, so a plan has their names and their places on it. */
const isAbout = ({ from, target, field }, { id, name, attachedTo }) =>
  from === id ||
  ((target === name || field === `disks.${name}`) && String(from).startsWith(`${attachedTo}/`));

/** What is done is what was shown: an operation deletes no machine or data disk that its plan left out. */
export function shown({ ledger, broken }) {
  /** What the deployment held when each operation made its first call, by the operation's id. */
  const held = new Map();
  const holdsData = (item) => item.kind === 'machine' || (item.kind === 'disk' && identityOf(item));
  /** A history's data disks all come later. */
  function cameWithIt(item, { name }) {
    const added = ledger
      .accepted('add-machines', name)
      .some(({ machines }) => isCalled(item, machines[0].name));
    return item.kind === 'machine' && !added && !ledger.isSomeoneElses(item);
  }

  return {
    onRecord({ name, work: { calls, queue } }) {
      const [holder] = queue;
      if (!holder || held.has(holder.id) || !calls.some(({ operationId }) => operationId === holder.id))
        return;
      const inventory = ledger.inventory();
      const strangers = inventory.items.filter(({ id }) => ledger.strangers.get(id)?.name === name);
      const attached = inventory.of(name).filter((item) => item.kind === 'machine' || item.attachedTo);
      held.set(holder.id, [...attached.filter(holdsData), ...strangers]);
    },

    afterMeddling(inventory) {
      for (const [id, items] of held)
        held.set(
          id,
          items.filter((item) => inventory.get(item.id)),
        );
    },

    onOutcome({ id, record, inventory }) {
      const lost = (held.get(id) ?? []).filter(
        (item) => !inventory.get(item.id) && !ledger.doomedKeptDisks.has(item.id),
      );
      held.delete(id);
      // A call can also work for operations that are queued, and each answers for its own machines.
      const batched = record.work.calls
        .filter(({ operationId }) => operationId === id)
        .flatMap(({ batchedOperations = [] }) => batchedOperations);
      const isFor = ({ covers }, item) => covers.includes(`delete ${item.attachedTo ?? item.id}`);
      for (const item of lost) {
        const operationId = batched.find((other) => isFor(other, item))?.operationId ?? id;
        const plans = [ledger.requests.get(operationId)?.shown, ledger.shownToApprovers.get(operationId)];
        const isShown = (line) =>
          isAbout(line, item) || (line.from === 'unfinished' && cameWithIt(item, record));
        if (plans.some((losses) => losses && !losses.some(isShown)))
          broken('what is done is what was shown', `${item.name} of ${record.name}`);
      }
    },
  };
}
