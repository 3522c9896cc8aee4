// An operation's part in accounting for creates that were given up for lost.
import { isOpen } from '../../rules/operations/calls.ts';
import {
  isWorthWaitingFor,
  noteResent,
  searchIsBehind,
  takeUpDuplicate,
} from '../../rules/inventory/duplicates.ts';
import { rereadDuplicates, seekLostCreates } from './duplicates.ts';
import { reading } from './reach.ts';
import type { Move, StepContext } from './context.ts';

/** Answers nothing if the operation may go on. */
export async function accountForLostCreates(context: StepContext): Promise<Move | undefined> {
  const { services, record, operation, endpoint } = context;
  const isTeardown = operation.action === 'destroy';
  if (record.gone || (isTeardown && context.hasSentCalls)) return undefined;
  if (record.duplicates.length > 0 && (isTeardown || operation.action === 'refresh'))
    await reading(context, () => rereadDuplicates(services, record));
  if (record.lostCreates.length === 0) return undefined;

  for (const call of context.ownCalls) noteResent(record, call);
  const countOpen = () => record.calls.filter(isOpen).length;
  const [open, held] = [countOpen(), record.inventory.length];
  await reading(context, () => seekLostCreates(services, record));
  if (record.inventory.length > held) context.run.seenSinceLastCall = false;
  if (countOpen() > open) return 'again';

  // A teardown is the last to look. A create that finds its name taken has most likely met its own first try.
  const concerns = record.lostCreates.filter(
    ({ key, hasTakenName }) =>
      isTeardown || (hasTakenName && context.ownCalls.some((call) => call.key === key)),
  );
  const awaited = concerns.find((lost) =>
    isWorthWaitingFor(record, lost, context.now, endpoint.settleSeconds),
  );
  if (awaited)
    return context.heldUpBy('busy', `${endpoint.name} to show whether it carried out "${awaited.summary}"`);
  if (!isTeardown || context.run.warnings?.some(({ code }) => code === 'may-have-duplicate'))
    return undefined;
  const doubtful = concerns.find((lost) => searchIsBehind(record, lost));
  if (doubtful)
    context.warn({
      code: 'may-have-duplicate',
      detail: `${endpoint.name} has not shown whether it carried out "${doubtful.summary}" twice. Look later with: tenure discover --endpoint ${endpoint.name}`,
    });
  return undefined;
}

/** Once a teardown has deleted the deployment, it goes on to each duplicate in turn. */
export async function nextDuplicate(context: StepContext): Promise<Move | undefined> {
  const { services, record, run } = context;
  if (record.duplicates.length === 0 || record.observed?.exists) return undefined;
  await reading(context, () => rereadDuplicates(services, record));
  const next = record.duplicates.shift();
  if (!next) return undefined;
  takeUpDuplicate(record, next);
  Object.assign(run, { seenSinceLastCall: false, isOnDuplicate: true });
  return 'again';
}
