import type * as z from 'zod';
import type { AdapterData, Observation } from '../../../model/observation.ts';
import type { Call, Expectation } from '../../../model/records.ts';
import type { Accepted, Made, Progress } from '../../lifecycle/ports/adapter.ts';
import type { Vra8Api } from './api.ts';

/** One way of asking vRA for something. Each has its own answer, its own trace and its own statuses. */
export interface CallKind<Order, RecoveryKeys> {
  recoveryKeys: z.ZodType<RecoveryKeys>;
  prepare(
    api: Vra8Api,
    order: Order,
  ): Promise<{ order: Order; recoveryKeys: RecoveryKeys; expects?: Expectation }>;
  submit(api: Vra8Api, order: Order, call: Call): Promise<Accepted>;
  find(api: Vra8Api, recoveryKeys: RecoveryKeys, call: Call): Promise<Accepted | 'not-there' | 'cannot-tell'>;
  findAll?(api: Vra8Api, recoveryKeys: RecoveryKeys, call: Call): Promise<Made[]>;
  follow(api: Vra8Api, recoveryKeys: RecoveryKeys, handle: string): Promise<Progress>;
  stop?(api: Vra8Api, recoveryKeys: RecoveryKeys, handle: string): Promise<void>;
  recognise?(recoveryKeys: RecoveryKeys, call: Call, observation: Observation): string | undefined;
}

export function defineCall<Order, RecoveryKeys extends AdapterData>(
  kind: CallKind<Order, RecoveryKeys>,
): CallKind<Order, RecoveryKeys> {
  return kind;
}
