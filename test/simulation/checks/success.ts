import { outcomes } from './outcomes.ts';

/** `succeeded` means true, and `destroyed` means absent. */
export function success({ ledger, world, broken }) {
  function checkAbsent(record, inventory) {
    const held = new Set(
      record.observed.inventory.filter((item) => !item.handedOver).map((item) => item.platformId),
    );
    // A loose disk may have been kept. One that nobody keeps counts as forgotten.
    const left = inventory.items.find(
      (item) => held.has(item.id) || (item.kind !== 'disk' && inventory.ownerOf(item) === record.name),
    );
    if (left) broken('destroyed means absent', `${left.name} of ${record.name}`);
  }

  function checkCarriedOut(request, inventory) {
    const { action, deployment, machines: [named] = [] } = request;
    const machine = named && inventory.machine(deployment, named.name ?? named);
    const diskName = action === 'add-disk' ? request.name : request.diskName;
    const disk = diskName && inventory.disk(diskName);
    const couldHaveUndoneIt = ({ name, machineId, event, at }) =>
      name === deployment &&
      at >= request.acceptedAt &&
      (event === 'delete' ? !machine : event === 'power-off' && machineId === machine?.id);
    const isTrue = outcomes[action]({ request, machine, disk, inventory, ledger, journal: world.journal });
    if (!isTrue && !ledger.meddlings.some(couldHaveUndoneIt))
      broken('succeeded means true', JSON.stringify(request));
  }

  return {
    onOutcome({ record, outcome, request, inventory }) {
      if (outcome.status !== 'succeeded') return;
      if (record.gone === 'destroyed' || request?.action === 'destroy') checkAbsent(record, inventory);
      if (request) checkCarriedOut(request, inventory);
    },
  };
}
