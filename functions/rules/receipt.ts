import type { ReceiptLine } from '../../model/api.ts';
import { type Observation, resourcesIn } from '../../model/observation.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import { coveredBy, isOpen } from './calls.ts';
import { deletionOf } from './change.ts';

const kindsInOrder = ['machine', 'disk', 'other', 'deployment'];

/** Accounts for everything that the deployment ever had, and for every call that may have made more. */
export function receiptFor(record: DeploymentRecord, first: Observation, latest: Observation): ReceiptLine[] {
  const idsIn = (observation: Observation) =>
    new Set(resourcesIn(observation).map(({ platformId }) => platformId));
  const [wasThere, isThere, deletedByUs] = [idsIn(first), idsIn(latest), coveredBy(record.calls)];

  const known = record.inventory
    .toSorted((a, b) => kindsInOrder.indexOf(a.kind) - kindsInOrder.indexOf(b.kind))
    .map((resource): ReceiptLine => {
      const { platformId } = resource;
      if (isThere.has(platformId))
        return { ...resource, outcome: 'left', reason: 'It is still on the platform.' };
      if (!wasThere.has(platformId)) {
        return { ...resource, outcome: 'already-gone', reason: 'It was gone before this teardown.' };
      }
      if (deletedByUs.has(deletionOf(resource).key)) return { ...resource, outcome: 'deleted' };
      return { ...resource, outcome: 'already-gone', reason: 'It went before Tenure came to delete it.' };
    });

  const unaccounted = record.calls
    .filter((call) => isOpen(call) && call.operationId !== record.queue[0]?.id)
    .map(({ makes, summary, operationId }): ReceiptLine => ({
      kind: makes?.kind ?? 'other',
      name: makes?.name ?? summary,
      platformId: null,
      outcome: 'left',
      reason: `The outcome of "${summary}" is unknown. An administrator can resolve operation ${operationId}.`,
    }));
  return [...known, ...unaccounted];
}
