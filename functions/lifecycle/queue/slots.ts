// An endpoint's slots bound how many operations work on it at once.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { SlotHolder, WaiterRecord } from '../../../model/records/endpoint.ts';
import type { OperationHeader } from '../../../model/records/operation.ts';
import { findEndpoint, type Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';

/** An endpoint that is not configured has no limit, so that its operations start, and fail with the reason. */
function slotCount(services: Services, endpoint: string): number {
  return findEndpoint(services, endpoint)?.concurrency ?? Infinity;
}

/** Taking a slot twice is harmless. */
export async function takeSlot(
  services: Services,
  { endpoint, operationId, deployment }: WaiterRecord,
): Promise<boolean> {
  const holds = (holders: SlotHolder[]) => holders.some((holder) => holder.operationId === operationId);
  const { holders } = await services.store.slots.replace(endpoint, (slots = { endpoint, holders: [] }) => {
    const takesOne = !holds(slots.holders) && slots.holders.length < slotCount(services, endpoint);
    return takesOne ? { endpoint, holders: [...slots.holders, { operationId, deployment }] } : slots;
  });
  return holds(holders);
}

export async function freeSlots(
  { store }: Services,
  endpoint: string,
  operationIds: string[],
): Promise<void> {
  await store.slots.replace(endpoint, (slots) => {
    return (
      slots && {
        ...slots,
        holders: slots.holders.filter((holder) => !operationIds.includes(holder.operationId)),
      }
    );
  });
}

export async function countFreeSlots(services: Services, endpoint: string): Promise<number> {
  const slots = await services.store.slots.get(endpoint);
  return slotCount(services, endpoint) - (slots?.holders.length ?? 0);
}

export async function firstInLine({ store }: Services, endpoint: string): Promise<WaiterRecord | undefined> {
  return (await store.waiters.under(partitions.lineFor(endpoint), { limit: 1 }))[0];
}

/** A person who is queued behind a schedule should not wait as long as the schedule would. */
export function placeInLine(
  { name, endpoint, work }: DeploymentRecord,
  holder: OperationHeader,
): WaiterRecord {
  const isAutomatic = work.queue.every(({ scheduledTask }) => scheduledTask);
  return { operationId: holder.id, deployment: name, endpoint, since: holder.createdAt, isAutomatic };
}
