import type { DeploymentRecord } from '../../../model/records.ts';
import { notePublished } from '../../rules/automation/entries.ts';
import { transferDisks } from '../disks/kept-disks.ts';
import type { Services } from '../services.ts';
import { freeSlots } from './slots.ts';
import { startHolder, startWaiting, type Volunteer } from './start.ts';

/**
 * Does all that follows from a write to a deployment: files outcomes, frees slots, starts what is next and
 * sends events. Each part can be repeated, and the tick repeats it, so a failure here is only logged.
 */
export async function settle(
  services: Services,
  record: DeploymentRecord,
  volunteer?: Volunteer,
): Promise<void> {
  const parts = [
    // In this order, so that no operation reads as filed while a disk is still between two records.
    () => transferDisks(services, record).then(() => fileOutcomes(services, record)),
    () => startHolder(services, record, volunteer),
    () => sendEvents(services, record),
  ];
  for (const part of parts) {
    await part().catch((error: unknown) => {
      services.log.error('Left for the next tick', { deployment: record.name, error });
    });
  }
}

async function fileOutcomes(services: Services, { name, endpoint, ended }: DeploymentRecord): Promise<void> {
  if (ended.length === 0) return;
  const { store } = services;
  const ids = ended.map(({ id }) => id);
  for (const { id, outcome } of ended) {
    await store.operations.update(id, (operation) => (operation.outcome ??= outcome));
  }
  await freeSlots(services, endpoint, ids);
  await store.deployments.update(name, (record) => {
    record.ended = record.ended.filter(({ id }) => !ids.includes(id));
  });
  await startWaiting(services, endpoint);
}

async function sendEvents(
  { store, bus, config, clock }: Services,
  { name, unsent }: DeploymentRecord,
): Promise<void> {
  if (unsent.length === 0) return;
  for (const event of unsent) await store.trail.write(event, 0);
  const sent = new Set(await bus.publish(unsent));
  await store.deployments.update(name, (record) => {
    record.unsent = record.unsent.filter(({ id }) => !sent.has(id));
    for (const event of unsent) if (sent.has(event.id)) notePublished(record, event, config, clock.now());
  });
}
