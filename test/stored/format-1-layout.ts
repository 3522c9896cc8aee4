const formerNames = {
  adapterState: 'note',
  batchedOperations: 'riders',
  notOwnedReason: 'spared',
  ownershipUnknownReason: 'doubt',
  payload: 'order',
  recoveryKeys: 'clues',
  rootOperationId: 'origin',
  scheduledTask: 'duty',
};

/** A record of today with its fields where format 1 had them, and under the names that they had there. */
export function laidOutAsFormat1(record) {
  const text = JSON.stringify(record.outbox ? ungrouped(record) : record);
  return JSON.parse(text.replaceAll(/"(\w+)":/g, (_, name) => `"${formerNames[name] ?? name}":`));
}

function ungrouped({ desired, observed, work, automation, outbox, ...identity }) {
  return {
    ...{ ...identity, ...desired, ...observed, ...work, ...automation, ...outbox },
    wanted: desired.machines,
    observed: observed.latest,
    observedAt: observed.at,
    inputsChangedBy: desired.replay?.inputsChangedBy ?? [],
  };
}
