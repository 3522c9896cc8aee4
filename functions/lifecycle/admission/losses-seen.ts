import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Observation } from '../../../model/observation.ts';
import { noteDrift } from '../../rules/drift/compare.ts';
import { lostBetween } from '../../rules/drift/lost.ts';
import { recordObservation } from '../../rules/inventory/observations.ts';
import { dueAt } from '../../rules/revise.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';

/**
 * A request that is the first to see a loss may be refused for it. People hear of the loss all the same.
 * Answers with the record that the rest of the validation goes by.
 */
export async function reportLossesSeen(
  services: Services,
  record: DeploymentRecord,
  seen: Observation,
  at: string,
): Promise<DeploymentRecord> {
  const { name, id, observed, work } = record;
  if (!observed.latest || work.queue.length > 0 || lostBetween(record, observed.latest, seen).size === 0)
    return record;
  const saved = await services.store.deployments.update(name, (current) => {
    // Whoever has looked since, or holds it now, reports it.
    if (current.id !== id || current.work.queue.length > 0 || current.observed.at !== observed.at)
      return current;
    return dueAt(noteDrift(recordObservation(current, seen, at, 'apply'), at), at);
  });
  await settle(services, saved);
  return saved.id === id && saved.observed.at === at ? saved : record;
}
