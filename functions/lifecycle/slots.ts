// An endpoint's slots bound how many operations work on it at once.
import type { Seat } from '../../model/records.ts';
import { findEndpoint, type Services } from './services.ts';

/** An endpoint that is not configured has no limit, so that its operations start, and fail with the reason. */
function slotCount(services: Services, endpoint: string): number {
  return findEndpoint(services, endpoint)?.concurrency ?? Infinity;
}

/** Taking a slot twice is harmless. */
export async function takeSlot(services: Services, endpoint: string, seat: Seat): Promise<boolean> {
  const holds = (holders: Seat[]) => holders.some(({ operationId }) => operationId === seat.operationId);
  const { holders } = await services.store.slots.replace(endpoint, (slots = { endpoint, holders: [] }) => {
    if (!holds(slots.holders) && slots.holders.length < slotCount(services, endpoint))
      slots.holders.push(seat);
    return slots;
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
      slots && { ...slots, holders: slots.holders.filter((seat) => !operationIds.includes(seat.operationId)) }
    );
  });
}

export async function countFreeSlots(services: Services, endpoint: string): Promise<number> {
  const slots = await services.store.slots.get(endpoint);
  return slotCount(services, endpoint) - (slots?.holders.length ?? 0);
}

/** A start that raced its own operation's end can leave a slot with nothing behind it. */
export async function freeAbandonedSlots(services: Services, endpoint: string): Promise<void> {
  const { store } = services;
  const abandoned: string[] = [];
  for (const { deployment, operationId } of (await store.slots.get(endpoint))?.holders ?? []) {
    if ((await store.deployments.get(deployment))?.queue[0]?.id !== operationId) abandoned.push(operationId);
  }
  if (abandoned.length > 0) await freeSlots(services, endpoint, abandoned);
}
