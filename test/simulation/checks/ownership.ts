/** An import succeeds only with what has been released, and then only one import does. */
export function ownership({ ledger, broken }) {
  /** The imports of each released deployment. `machine` is set for one that took a single machine, as on Azure. */
  const heirs = new Map();
  return {
    onRecord({ name, outbox, observed }, before) {
      const [holder] = before?.work.queue ?? [];
      const outcome = holder?.action === 'import' && outbox.ended.find(({ id }) => id === holder.id)?.outcome;
      if (outcome?.status !== 'succeeded') return;
      const source = ledger.importedFrom.get(name);
      const machine = observed.inventory.find(({ standsAlone }) => standsAlone)?.platformId;
      const earlier = heirs.get(source) ?? [];
      const overlaps = (heir) => !machine || !heir.machine || heir.machine === machine;
      const rival = ledger.isReleased(source) ? earlier.find(overlaps)?.name : source;
      if (rival) broken('nothing has two owners', `${name} was imported from ${rival}`);
      heirs.set(source, [...earlier, { name, machine }]);
    },
  };
}
