import { Refusal } from '../../../model/problem.ts';
import type { Offer } from './actions.ts';
import { isParked } from './status.ts';
import type { Resource } from './wire.ts';

/** No source has the bindings of these actions, so they are known by their words. */
function offerTo(verb: 'cancel' | 'execute', offers: Offer[]): Offer | undefined {
  const words = new RegExp(`${verb}.?reconfigure`, 'i');
  return offers.find(({ name, bindingId }) => words.test(name) || words.test(bindingId ?? ''));
}

/** The status can lag behind the list of actions, so either counts. */
export function whyParked({ name, status }: Resource, offers: Offer[]): Refusal | undefined {
  const [cancel, execute] = [offerTo('cancel', offers), offerTo('execute', offers)];
  if (!cancel && !isParked(status)) return undefined;
  const advice = cancel
    ? `To free it, run "${cancel.name}" on it${execute ? `; "${execute.name}" tries the change again` : ''}.`
    : 'To free it, entitle the account to "Cancel Reconfigure", and run that on it.';
  const shown = isParked(status) ? `, and is "${status ?? ''}"` : '';
  return new Refusal('machine-parked', `${name} is held by a Reconfigure that failed${shown}. ${advice}`);
}
