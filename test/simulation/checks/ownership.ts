/** An import succeeds only with what has been released, and then only one import does. */
export function ownership({ ledger, broken }) {
  /** The name under which each released deployment was imported. */
  const heirs = new Map();
  return {
    onRecord({ name, outbox }, before) {
      const [holder] = before?.work.queue ?? [];
      const outcome = holder?.action === 'import' && outbox.ended.find(({ id }) => id === holder.id)?.outcome;
      if (outcome?.status !== 'succeeded') return;
      const source = ledger.importedFrom.get(name);
      const rival = ledger.isReleased(source) ? heirs.get(source) : source;
      if (rival) broken('nothing has two owners', `${name} was imported from ${rival}`);
      heirs.set(source, name);
    },
  };
}
