import type { Event } from '../../../model/api.ts';
import type { Recipient } from '../../../model/notices.ts';

/** The ways out to people and their programs. */
export interface Notifiers {
  /** Throws unless the recipient took it. The message never holds the address. */
  deliver(event: Event, to: Recipient, signingSecret: () => Promise<string>): Promise<void>;
  /** Keeps an event that could not be delivered, for a person to look at. */
  deadLetter(letter: { event: Event; failures: string[] }): Promise<void>;
}
