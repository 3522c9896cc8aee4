import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { notePublished } from '../../rules/automation/entries.ts';
import { revised } from '../../rules/revise.ts';
import { fileReadings } from '../cost/filing.ts';
import { transferDisks } from '../disks/kept-disks.ts';
import { fileListing } from '../search/filing.ts';
import type { Services } from '../services.ts';
import { freeSlots } from './slots.ts';
import { startHolder, startWaiting, type Volunteer } from './start.ts';

/**
 * Does all that follows from a write to a deployment: files outcomes, frees slots, starts what is next,
 * sends events and files its listing and its usage. Each part can be repeated, and the tick repeats it, so a failure here is only logged.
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
    () => fileListing(services, record),
    () => fileReadings(services, record),
  ];
  for (const part of parts) {
    await part().catch((error: unknown) => {
      services.log.error('Left for the next tick', { deployment: record.name, error });
    });
  }
}

async function fileOutcomes(services: Services, { name, endpoint, outbox }: DeploymentRecord): Promise<void> {
  if (outbox.ended.length === 0) return;
  const { store } = services;
  const ids = outbox.ended.map(({ id }) => id);
  for (const { id, outcome } of outbox.ended)
    await store.operations.update(id, (operation) =>
      operation.outcome ? operation : { ...operation, outcome },
    );
  await freeSlots(services, endpoint, ids);
  await store.deployments.update(name, (record) =>
    revised(record, { outbox: { ended: record.outbox.ended.filter(({ id }) => !ids.includes(id)) } }),
  );
  await startWaiting(services, endpoint);
}

async function sendEvents(
  { store, bus, config, clock }: Services,
  { name, outbox }: DeploymentRecord,
): Promise<void> {
  if (outbox.unsent.length === 0) return;
  for (const event of outbox.unsent) await store.trail.write(event, 0);
  const sent = new Set(await bus.publish(outbox.unsent));
  await store.deployments.update(name, (record) => {
    const unsent = record.outbox.unsent.filter(({ id }) => !sent.has(id));
    return outbox.unsent
      .filter(({ id }) => sent.has(id))
      .reduce(
        (next, event) => notePublished(next, event, config, clock.now()),
        revised(record, { outbox: { unsent } }),
      );
  });
}
