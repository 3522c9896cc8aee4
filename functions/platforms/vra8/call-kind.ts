import type * as z from 'zod';
import type { Note, Observation } from '../../../model/observation.ts';
import type { Call, Expectation } from '../../../model/records.ts';
import type { Accepted, Made, Progress } from '../../lifecycle/ports/adapter.ts';
import type { Vra8Api } from './api.ts';

/** One way of asking vRA for something. Each has its own answer, its own trace and its own statuses. */
export interface CallKind<Order, Clues> {
  clues: z.ZodType<Clues>;
  prepare(api: Vra8Api, order: Order): Promise<{ order: Order; clues: Clues; expects?: Expectation }>;
  submit(api: Vra8Api, order: Order, call: Call): Promise<Accepted>;
  find(api: Vra8Api, clues: Clues, call: Call): Promise<Accepted | 'not-there' | 'cannot-tell'>;
  findAll?(api: Vra8Api, clues: Clues, call: Call): Promise<Made[]>;
  follow(api: Vra8Api, clues: Clues, handle: string): Promise<Progress>;
  stop?(api: Vra8Api, clues: Clues, handle: string): Promise<void>;
  recognise?(clues: Clues, call: Call, observation: Observation): string | undefined;
}

export function defineCall<Order, Clues extends Note>(kind: CallKind<Order, Clues>): CallKind<Order, Clues> {
  return kind;
}
