// Whether a step can get at its deployment's installation.
import { messageOf, Refusal } from '../../../model/problem.ts';
import { addressOf, endpointIsGone, isUnplaced } from '../../rules/inventory/installation.ts';
import { withoutValues } from '../../rules/operations/redaction.ts';
import { revised } from '../../rules/revise.ts';
import { noteUnreadable } from '../../rules/status/unreadable.ts';
import { followRename } from '../endpoints/rename.ts';
import { TryLater } from '../ports/adapter.ts';
import { ownEndpointOf } from '../services.ts';
import type { StepContext } from './context.ts';

/** Comes before the first use of an adapter. It follows a renamed endpoint, and notes where a new deployment goes. */
export async function reachEndpoint(context: StepContext): Promise<void> {
  const { services } = context;
  if (context.record.gone) return;
  context.record = await followRename(services, context.record);
  await context.save();
  const { record } = context;
  if (!ownEndpointOf(services, record)) return reading(context, () => Promise.reject(endpointIsGone(record)));

  const address = addressOf(context.endpoint);
  if (!isUnplaced(record) || record.installation?.address === address) return;
  // It is learned at the first read, if not now.
  const identity = await context.adapter.access.identify().catch((error: unknown) => {
    if (!(error instanceof TryLater)) throw error;
  });
  context.apply(revised, { installation: { address, ...identity } });
}

/** Refreshes pass over a deployment that is held, so its holder keeps count of how long it cannot be read. */
export async function reading<Result>(context: StepContext, read: () => Promise<Result>): Promise<Result> {
  try {
    const result = await read();
    context.apply(revised, { observed: { unreadable: undefined } });
    return result;
  } catch (error) {
    if (error instanceof Refusal || (error instanceof TryLater && error.why === 'unavailable'))
      context.apply(noteUnreadable, context.now, error, withoutValues(messageOf(error), context.payload));
    throw error;
  }
}
