import { isCalled } from '../identities.ts';

/** Only what was asked is touched: nothing else is deleted, and siblings keep their power. */
export function untouched({ history, ledger, world, broken }) {
  /** What must not be deleted, by platform id and reason, with what would release it. */
  const precious = new Map();
  const bystanders = new Map();
  /** The machine that each disk was last seen on. */
  const homes = new Map();

  const guard = ({ id, name }, why, mayGo = () => false) =>
    precious.set(`${id} ${why}`, { id, name, why, mayGo });
  /** A release ends the protection of the disks that were kept from the deployment. Their other guards still hold. */
  const guardProtected = (item, deployment) =>
    guard(
      item,
      'protected',
      () => ledger.unprotected.has(deployment) || (item.kind === 'disk' && ledger.isReleased(deployment)),
    );
  const isDoomed = (diskName) => () => ledger.doomedDisks.has(diskName);

  function isAskedToGo(machine, deployment) {
    const namesIt = ({ machines }) => machines.some((name) => isCalled(machine, name));
    return (
      ledger.accepted('destroy', deployment).length > 0 ||
      ledger.accepted('remove-machines', deployment).some(namesIt)
    );
  }
  /** A revert takes the disks that were added since the snapshot. */
  const isReverted = (machine, deployment) =>
    ledger.accepted('revert-snapshot', deployment).some(({ machines }) => isCalled(machine, machines[0]));
  const mayBeRemoved = (machine, deployment) =>
    ledger.isCondemned(deployment) || isAskedToGo(machine, deployment);

  /** By what the history asked for, so that a record which loses a flag excuses nothing. */
  function guardWhatWasMade({ action, deployment, spec, name, keep, machines }, inventory) {
    const guardMachine = (machine) =>
      machine && guard(machine, 'never removed', () => mayBeRemoved(machine, deployment));
    if (spec) inventory.machinesOf(deployment).forEach(guardMachine);
    if (spec?.protected)
      for (const item of inventory.of(deployment))
        if (item.kind !== 'other') guardProtected(item, deployment);
    if (action === 'add-machines') guardMachine(inventory.machine(deployment, machines[0].name));

    const disk = action === 'add-disk' && inventory.disk(name);
    if (!disk) return;
    const goesWithItsMachine = () =>
      homes.has(disk.id) && (mayBeRemoved(...homes.get(disk.id)) || isReverted(...homes.get(disk.id)));
    if (keep) guard(disk, 'marked keep', isDoomed(name));
    else guard(disk, 'never removed', () => isDoomed(name)() || goesWithItsMachine());
  }

  /** The record adds what an operation made before it failed. */
  function guardWhatIsRecorded(record, inventory) {
    for (const { platformId, name, kind, keep, handedOver, broken: isBroken } of record.observed.inventory) {
      const isBeingMade = record.work.calls.some(
        ({ madeId, state }) => madeId === platformId && state === 'running',
      );
      const item = !isBroken && !isBeingMade && inventory.get(platformId);
      if (!item) continue;
      if (record.desired.protected && record.whole && kind !== 'other' && !handedOver)
        guardProtected(item, record.name);
      else if (keep) guard(item, 'marked keep', isDoomed(name));
    }
  }

  return {
    onOutcome({ record, outcome, request, inventory }) {
      guardWhatIsRecorded(record, inventory);
      if (!request || outcome.status !== 'succeeded') return;
      guardWhatWasMade(request, inventory);
      const bystander = request.spec && inventory.machine(record.name, history.bystanders[record.name]);
      // A lease or a schedule may stop it.
      if (bystander && !request.spec.lease && !request.spec.schedule)
        bystanders.set(record.name, bystander.id);
    },

    /** What others have deleted is not held against Tenure. */
    afterMeddling(inventory) {
      for (const [key, { id }] of precious) if (!inventory.get(id)) precious.delete(key);
      // What cannot be detached goes if a person asks for that, and never by a lease.
      for (const [id, { name, machine, isDetachable }] of ledger.strangers)
        if (inventory.get(id))
          guard(
            inventory.get(id),
            'someone else’s',
            () => !isDetachable && (isAskedToGo(machine, name) || isReverted(machine, name)),
          );
    },

    onPlatform(inventory) {
      for (const { id, attachedTo } of inventory.items) {
        const machine = inventory.get(attachedTo);
        if (machine && homes.get(id)?.[0].id !== attachedTo)
          homes.set(id, [machine, inventory.ownerOf(machine)]);
      }
      for (const [key, { id, name, why, mayGo }] of precious) {
        if (inventory.get(id)) continue;
        const promise = ledger.strangers.has(id)
          ? 'what is someone else’s stays'
          : 'what must stay is not deleted';
        if (!mayGo()) broken(promise, `${name}, which was ${why}`);
        precious.delete(key);
      }
      for (const [name, id] of bystanders) {
        const change = world.journal.power.find(
          ({ machine, at }) => machine === id && at > ledger.built.get(name),
        );
        if (change && !ledger.isCondemned(name) && !ledger.hasPlatformExpired(name))
          broken('siblings keep their power', `${id} of ${name} went ${change.to}`);
      }
    },
  };
}
