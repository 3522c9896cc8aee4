import type { ReceiptLine } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { asResource, type Observation, resourcesIn } from '../../../model/observation.ts';
import type { Call } from '../../../model/records/call.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { coveredBy, isBlocked } from '../operations/calls.ts';
import { deletionKey } from '../goals/change.ts';
import { OUTLIVES_ITS_MACHINE } from '../plan/notes.ts';
import { unresolvedCalls } from '../status/status.ts';

export const STILL_THERE = 'This is still on the platform.';

/** A restart or a revert no longer matters once its machine has gone, and one that is still there has its own line. */
const mayHaveLeftSomething = ({ covers }: Call) =>
  covers.length === 0 || !covers.every((key) => /^(reboot|reset|revert) /.test(key));

const kindsInOrder = ['machine', 'disk', 'snapshot', 'other', 'deployment'];

const idsIn = (observation: Observation) =>
  new Set(resourcesIn(observation).map(({ platformId }) => platformId));

/** Accounts for all that a teardown was about or, given `machineIds`, for those machines and what was on them. */
export function receiptFor(
  record: DeploymentRecord,
  first: Observation,
  latest: Observation,
  machineIds?: Set<string>,
): ReceiptLine[] {
  const inScope = ({ platformId, machineId = platformId }: { platformId: string; machineId?: string }) =>
    machineIds?.has(machineId) ?? true;
  const [wasThere, isThere, deletedByUs] = [idsIn(first), idsIn(latest), coveredBy(record.work.calls)];
  // A batch that failed may have deleted some before it did.
  const attempted = new Set(record.work.calls.filter(({ handle }) => handle).flatMap(({ covers }) => covers));

  function fateOf(item: InventoryItem): Pick<ReceiptLine, 'outcome' | 'reason'> {
    const { platformId, handedOver, machineId } = item;
    if (handedOver) return { outcome: 'kept', reason: `This is now the kept disk ${handedOver}.` };
    if (item.notOwnedReason) return { outcome: 'kept', reason: item.notOwnedReason };
    const key = deletionKey(item);
    if (isThere.has(platformId)) {
      const blocked = record.work.calls.findLast((call) => isBlocked(call) && call.covers.includes(key));
      return {
        outcome: 'left',
        reason: item.ownershipUnknownReason ?? blocked?.error?.detail ?? STILL_THERE,
      };
    }
    if (deletedByUs.has(key) || (attempted.has(key) && wasThere.has(platformId)))
      return { outcome: 'deleted' };
    if (!wasThere.has(platformId))
      return { outcome: 'already-gone', reason: 'This was gone before this operation.' };
    return {
      outcome: 'already-gone',
      reason: machineId ? 'This went with its machine.' : 'This was gone before Tenure could delete it.',
    };
  }
  const { inventory, removed } = record.observed;
  const names = new Map<unknown, string>(
    [...removed, ...inventory].map(({ platformId, name }) => [platformId, name]),
  );
  function placeOf({ kind, machineId }: Pick<InventoryItem, 'kind' | 'machineId'>) {
    const machine = names.get(machineId);
    return { kind: kind === 'other' && machineId ? 'snapshot' : kind, ...(machine && { machine }) } as const;
  }
  const ours = inventory.filter(inScope).map((item) => ({
    ...asResource(item.kind, item),
    ...placeOf(item),
    ...fateOf(item),
  }));

  const accounted = new Set(ours.map(({ platformId }) => platformId));
  const theirs = first.machines.filter(inScope).flatMap(({ name, disks }) =>
    disks
      .filter(({ foreign, platformId }) => foreign && !accounted.has(platformId))
      .map((disk): ReceiptLine => ({
        ...asResource('disk', disk),
        machine: name,
        outcome: 'kept',
        reason: 'Someone else attached this disk, so it is left alone.',
      })),
  );

  // A teardown has them among its own.
  const accessories = (machineIds ? first.machines.filter(inScope) : [])
    .flatMap((machine) => machine.accessories ?? [])
    .map((accessory): ReceiptLine => ({
      ...asResource('other', accessory),
      ...(isThere.has(accessory.platformId)
        ? { outcome: 'kept', reason: OUTLIVES_ITS_MACHINE }
        : fateOf(asResource('other', accessory))),
    }));

  const unaccounted = (machineIds ? [] : unresolvedCalls(record).filter(mayHaveLeftSomething)).map(
    ({ makes, summary, operationId }): ReceiptLine => ({
      ...placeOf(makes ?? { kind: 'other' }),
      name: makes?.name ?? summary,
      platformId: null,
      outcome: 'left',
      reason: `The outcome of "${summary}" is unknown. An administrator can resolve operation ${operationId}.`,
    }),
  );
  const duplicates = (machineIds ? [] : record.observed.duplicates.flatMap(resourcesIn)).map(
    (thing): ReceiptLine => ({
      ...asResource(thing.kind, thing),
      outcome: 'left',
      reason: STILL_THERE,
    }),
  );
  return [...ours, ...theirs, ...accessories, ...unaccounted, ...duplicates].sort(
    (a, b) => kindsInOrder.indexOf(a.kind) - kindsInOrder.indexOf(b.kind),
  );
}
