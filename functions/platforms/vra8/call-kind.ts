import type { AdapterData } from '../../../model/observation.ts';
import type { CallKind } from '../call-kind.ts';
import type { Vra8Api } from './api.ts';

/** One way of asking vRA for something. Each has its own answer, its own trace and its own statuses. */
export function defineCall<Order, Keys extends AdapterData>(
  kind: CallKind<Vra8Api, Order, Keys>,
): CallKind<Vra8Api, Order, Keys> {
  return kind;
}
