// What has to be in the simulator's inventory at the moment that a request succeeds.
import { diskNamed, identityOf, machineNamed } from './identities.ts';

/** `isOwn` tells the deployment's items from the rest, and `machine` is the one that the request names. */
export function isCarriedOut(request, { items, isOwn, machine, doomed }) {
  const find = (identity) => items.find((item) => identityOf(item) === identity);
  const sized = items.find(({ sizeGb }) => sizeGb === request.sizeGb);
  const disk = request.diskName && find(diskNamed(request.diskName));
  const isAttachedHere = disk?.attachedTo && isOwn(disk);

  switch (request.action) {
    case 'provision':
      return request.machines
        ? request.machines.every(({ name }) => find(machineNamed(name)))
        : items.some((item) => item.kind === 'machine' && isOwn(item));
    case 'power-on':
      return machine?.power === 'on';
    case 'power-off':
      return machine?.power === 'off';
    case 'resize':
      return machine?.cpus === request.cpus;
    case 'add-disk':
      return machine && sized?.attachedTo === machine.id;
    case 'grow-disk':
      return sized;
    case 'attach-disk':
      return machine && disk?.attachedTo === machine.id;
    case 'detach-disk':
      // Detaching again succeeds, even if the disk has since been deleted on request.
      return disk ? !isAttachedHere : doomed.has(request.diskName);
    case 'remove-disk':
      return !disk;
    case 'add-machines':
      return machine?.power === 'on';
    case 'remove-machines':
      return !machine;
    default:
      return true;
  }
}
