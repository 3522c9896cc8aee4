// When a delivery is tried again, and when it counts as having told someone.
import type { DeliveryRecord } from '../../../model/records/delivery.ts';
import { digest } from '../digest.ts';
import { addSeconds, backOffSeconds, DAY, HOUR, MINUTE, secondsBetween } from '../time.ts';

/** With the back-off, these span five to six hours. */
export const MOST_ATTEMPTS = 12;

/** Longer than the function that sends can run. */
const CLAIM_SECONDS = 2 * MINUTE;

/** EventBridge goes on handing an event over for up to a day, and Lambda queues it for up to six hours more. */
export const forgottenAt = (endedAt: string) => addSeconds(endedAt, 2 * DAY);

export function isClaimed(delivery: DeliveryRecord | undefined, now: string): boolean {
  return !!delivery?.claimedAt && Math.abs(secondsBetween(delivery.claimedAt, now)) < CLAIM_SECONDS;
}

/** Up to a quarter shorter, by the event's id, so that events which failed together do not come back together. */
export function retryTime(eventId: string, attempts: number, now: string): string {
  const jitter = parseInt(digest(eventId, attempts).slice(0, 4), 16) / 0xffff / 4;
  return addSeconds(now, backOffSeconds(attempts, HOUR) * (1 - jitter));
}

/**
 * One recipient is enough. But a Teams workflow answers 202 before it posts, and can then fail unseen, so that
 * counts only where no recipient could say more.
 */
export function hasToldSomeone({ reached, unconfirmed = [] }: DeliveryRecord, recipients: string[]): boolean {
  return reached.length > unconfirmed.length || recipients.every((id) => reached.includes(id));
}
