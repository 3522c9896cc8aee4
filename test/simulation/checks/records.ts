/** After a refresh, a record shows all that is there and nothing else. */
export function records({ ledger, broken }) {
  const mismatch = (detail) => broken('records match the platform', detail);

  function checkRecord({ name: deployment, observed, keptDisk }, inventory) {
    const shown = new Set();
    // vRA 7 does not tell the ids of a parked or suspended machine's disks, so the record may have only their names and places.
    const byPlace = (machineId, { name, platformId }) =>
      platformId.startsWith(`${machineId}/`) &&
      (inventory.get(machineId)?.isParked || inventory.get(machineId)?.power === 'suspended') &&
      inventory.items.find((item) => item.attachedTo === machineId && item.name === name);
    const compare = ({ name, platformId }, recorded) => {
      const real = inventory.get(platformId) ?? byPlace(recorded.attachedTo, { name, platformId });
      shown.add(real);
      if (!real || Object.entries(recorded).some(([field, value]) => real[field] !== value))
        mismatch(`${name} is ${JSON.stringify(real)}`);
    };
    if (keptDisk) return compare(keptDisk, { sizeGb: keptDisk.sizeGb, attachedTo: undefined });
    for (const machine of observed.latest?.machines ?? []) {
      const { power, cpus, platformId, disks } = machine;
      // An import cannot know of a resize that failed before it, and Azure goes on showing that size.
      const isMisled = ledger.importedFrom.has(deployment) && inventory.get(platformId)?.showsAnotherSize;
      compare(machine, cpus && !isMisled ? { power, cpus } : { power });
      for (const disk of disks) compare(disk, { sizeGb: disk.sizeGb, attachedTo: platformId });
    }
    // On Azure, the import of a machine takes only that one.
    const alone = observed.inventory.find(({ standsAlone }) => standsAlone)?.platformId;
    const isWithin = ({ id, attachedTo }) => !alone || [id, attachedTo].includes(alone);
    for (const item of inventory.of(ledger.importedFrom.get(deployment) ?? deployment).filter(isWithin))
      if ((item.kind === 'machine' || item.attachedTo) && !shown.has(item))
        mismatch(`${deployment} does not show ${item.name}`);
  }

  return {
    atRest(inventory) {
      for (const record of ledger.records.values()) if (!record.gone) checkRecord(record, inventory);
    },
  };
}
