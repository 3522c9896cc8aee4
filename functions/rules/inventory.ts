import { type Observation, type Resource, resourcesIn } from '../../model/observation.ts';
import type { Call, DeploymentRecord } from '../../model/records.ts';
import { addEvent } from './events.ts';
import { statusOf } from './standing.ts';

function addToInventory(record: DeploymentRecord, resources: Resource[]): void {
  const all = [...record.inventory, ...resources];
  record.inventory = [...new Map(all.map((resource) => [resource.platformId, resource])).values()];
}

/** Records what a call made as soon as its id is known, whatever then becomes of the call. */
export function recordMade(record: DeploymentRecord, call: Call, platformId: string | undefined): void {
  if (!call.makes || !platformId) return;
  const { kind, ...label } = call.makes;
  call.madeId = platformId;
  record.labels[platformId] = label;
  addToInventory(record, [{ kind, name: label.name, platformId }]);
}

/** An observation with the names that users asked for, in an order that does not depend on the platform. */
export function withLabels(observation: Observation, { labels }: DeploymentRecord): Observation {
  const label = <Thing extends { platformId: string }>(thing: Thing) => ({
    ...thing,
    ...labels[thing.platformId],
  });
  const byName = (a: { name: string }, b: { name: string }) =>
    a.name.localeCompare(b.name, 'en', { numeric: true });
  return {
    ...observation,
    others: observation.others.map(label).sort(byName),
    machines: observation.machines
      .map((machine) => ({
        ...label(machine),
        disks: machine.disks.map(label).sort((a, b) => Number(b.boot) - Number(a.boot) || byName(a, b)),
      }))
      .sort(byName),
  };
}

export function recordObservation(
  record: DeploymentRecord,
  observation: Observation,
  at: string,
): Observation {
  const wasMissing = statusOf(record) === 'missing';
  record.observed = withLabels(observation, record);
  record.observedAt = at;
  addToInventory(record, resourcesIn(record.observed));
  if (!wasMissing && statusOf(record) === 'missing') {
    addEvent(record, {
      type: 'deployment.missing',
      at,
      message: 'It was deleted on the platform by someone else.',
    });
  }
  return record.observed;
}
