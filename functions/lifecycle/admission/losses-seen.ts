import type { Observation } from '../../../model/observation.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { noteDrift } from '../../rules/drift/compare.ts';
import { lostBetween } from '../../rules/drift/lost.ts';
import { recordObservation } from '../../rules/inventory/inventory.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';

/** A request that is the first to see a loss may be refused for it. People hear of the loss all the same. */
export async function reportLossesSeen(
  services: Services,
  record: DeploymentRecord,
  seen: Observation,
  at: string,
): Promise<void> {
  const { name, id, observed, observedAt, queue } = record;
  if (!observed || queue.length > 0 || lostBetween(record, observed, seen).size === 0) return;
  const saved = await services.store.deployments.update(name, (current) => {
    // Whoever has looked since, or holds it now, reports it.
    if (current.id !== id || current.queue.length > 0 || current.observedAt !== observedAt) return;
    recordObservation(current, structuredClone(seen), at, 'apply');
    noteDrift(current, at);
    current.reviewAt = at;
  });
  await settle(services, saved);
  // The rest of the examination goes by what was just written.
  if (saved.id === id && saved.observedAt === at) Object.assign(record, saved);
}
