import type { Event } from '../../../model/api.ts';
import type { Recipient } from '../../../model/notices.ts';

/** The recipient answered, and did not take it. */
export class NotTaken extends Error {
  constructor(
    readonly status: number,
    /** Its Retry-After header. */
    readonly retryAfter?: string,
  ) {
    super(`it answered ${status}`);
  }
}

/** The ways out to people and their programs. */
export interface Notifiers {
  /** Throws unless the recipient took it, and then gives any HTTP status. No message holds the address. */
  deliver(event: Event, to: Recipient, signingSecret: () => Promise<string>): Promise<{ status?: number }>;
  /** Keeps an event that could not be delivered, for a person to look at. */
  deadLetter(letter: { event: Event; failures: string[] }): Promise<void>;
}
