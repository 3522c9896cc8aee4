// While the faults still strike, someone destroys a deployment under an undo window, and may think better of it as that ends.
import { lookAtPlan } from './steps/plans.ts';
import { MINUTE } from './virtual-clock.ts';

export const WINDOW_MS = 3 * MINUTE;

export async function undoADestroy(stage) {
  const { history, chance, clock, cloud, ledger, note } = stage;
  const name = history.undoes;
  const path = `/deployments/${name}/operations`;
  const now = () => ledger.records.get(name);
  async function until(isSo) {
    for (let minute = 0; minute < 20 && !isSo(); minute++) await clock.sleep(MINUTE);
  }
  const shown = await cloud.request('GET', `/deployments/${name}`);
  if (!['ready', 'expired'].includes(shown?.body.status)) return;

  if (now().work.queue.length + now().work.pending.length > 0) return;

  cloud.config.undoWindow = `${WINDOW_MS / MINUTE}m`;
  ledger.lapsed.add(name);
  ledger.undo = { name, askedAt: clock.time };
  const plan = await lookAtPlan(path, { action: 'destroy' }, stage);
  const answer = await cloud.request('POST', path, { action: 'destroy', planId: plan?.planId });
  cloud.config.undoWindow = undefined;
  note(`${name}: asked to destroy, with an undo window: ${answer?.body.detail ?? answer?.body.action}`);
  await until(() => now().desired.recycled);
  if (!now().desired.recycled) return;

  async function restore() {
    await clock.sleep(chance.pick([0, 100, 300, 1000, 5000]));
    const { status, body } = (await cloud.request('POST', path, { action: 'restore' })) ?? {};
    note(`${name}: asked to restore: ${body?.detail ?? status}`);
    ledger.undo.isRestored = status === 202 && body.status !== 'awaiting-approval';
  }
  if (chance.happens(0.8)) ledger.whenDestroyIsQueued.set(name, restore);
  await until(() => now().gone || !now().desired.recycled);
}
