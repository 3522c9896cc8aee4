import { WINDOW_MS } from '../undo.ts';

/** The real destroy begins only after the window and its notice, and never once a restore has been accepted. */
export function undo({ clock, ledger, broken }) {
  return {
    onRecord({ name, desired, work: { queue, run } }, before) {
      if (ledger.undo?.name !== name || !queue[0]?.scheduledTask || queue[0].action !== 'destroy') return;
      if (!run?.begunAt || before.work.run?.begunAt) return;
      const told = ledger.notices.find(
        ({ event }) => event.deployment === name && event.type === 'lease.recycled',
      );
      if (desired.recycled && !(told?.at + WINDOW_MS <= clock.time))
        broken('a destroy can be undone', `${name} had no whole window after its notice`);
      if (ledger.undo.isRestored && !ledger.specs.get(name).lease)
        broken('a destroy can be undone', `${name} is destroyed after its restore`);
    },
  };
}
