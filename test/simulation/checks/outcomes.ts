// What has to be true at the simulator at the moment that each action succeeds.
// `machine` and `disk` are the ones that the request names.
const hasStartedSince = ({ request, machine, journal }) =>
  journal.power.some(
    (change) => change.machine === machine?.id && change.to === 'on' && change.at >= request.askedAt,
  );

export const outcomes = {
  provision: ({ request: { spec }, inventory }) =>
    spec.machines
      ? spec.machines.every(({ name }) => inventory.machine(spec.name, name))
      : inventory.machinesOf(spec.name).length > 0,
  'power-on': ({ machine }) => machine?.power === 'on',
  'power-off': ({ machine }) => machine?.power === 'off',
  suspend: ({ machine }) => machine?.power === 'suspended',
  reboot: hasStartedSince,
  reset: hasStartedSince,
  // An import cannot know of a resize that failed before it, and Azure goes on showing that size.
  resize: ({ request, machine }) =>
    machine?.cpus === request.cpus || (request.isOnImport && machine?.showsAnotherSize),
  apply: ({ request, machine }) => machine?.cpus === request.cpus,
  snapshot: ({ request, machine }) =>
    machine?.snapshots.some(
      ({ name = request.name, takenAt }) => name === request.name && takenAt >= Date.parse(request.askedAt),
    ),
  'delete-snapshot': ({ request, machine }) => !machine?.snapshots.some(({ name }) => name === request.name),
  'revert-snapshot': ({ request, journal }) =>
    journal.tasks.some(({ kind, endedAt }) => /revert/i.test(kind) && endedAt >= request.askedAt),
  'add-disk': ({ request, machine, disk }) =>
    machine && disk?.attachedTo === machine.id && disk.sizeGb === request.sizeGb,
  'grow-disk': ({ request, disk }) => disk?.sizeGb === request.sizeGb,
  'attach-disk': ({ machine, disk }) => machine && disk?.attachedTo === machine.id,
  // Detaching again succeeds, even if the disk has since been deleted on request.
  'detach-disk': ({ request, disk, inventory, ledger }) =>
    disk
      ? !disk.attachedTo || inventory.ownerOf(disk) !== request.deployment
      : ledger.doomedDisks.has(request.diskName),
  'remove-disk': ({ disk }) => !disk,
  'add-machines': ({ machine }) => machine?.power === 'on',
  'remove-machines': ({ machine }) => !machine,
  run: ({ request, machine }) => request.inputs.tags.every(({ key, value }) => machine?.tags[key] === value),
  'update-inputs': ({ request: { deployment, inputs }, inventory }) =>
    inventory.machine(deployment, `Web[${inputs.count - 1}]`),
  // These have checks of their own.
  destroy: () => true,
  release: () => true,
  refresh: () => true,
  'extend-lease': () => true,
};
