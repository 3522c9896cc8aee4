// An operation's part in accounting for creates that were given up for lost.
import { isOpen } from '../../rules/operations/calls.ts';
import {
  isWorthWaitingFor,
  noteResent,
  searchIsBehind,
  takeUpDuplicate,
} from '../../rules/inventory/duplicates.ts';
import { withRun } from '../../rules/revise.ts';
import { rereadDuplicates, seekLostCreates } from './duplicates.ts';
import { reading } from './reach.ts';
import type { Move, StepContext, Wait } from './context.ts';

/** Answers nothing if the operation may go on. */
export async function accountForLostCreates(context: StepContext): Promise<Move | undefined> {
  const { services, record, operation } = context;
  const isTeardown = operation.action === 'destroy';
  if (record.gone || (isTeardown && context.hasSentCalls)) return undefined;
  if (record.observed.duplicates.length > 0 && (isTeardown || operation.action === 'refresh'))
    await reading(context, () => rereadDuplicates(services, context));
  if (record.work.lostCreates.length === 0) return undefined;

  for (const call of context.ownCalls) context.apply(noteResent, call);
  await reading(context, () => seekLostCreates(services, context));
  const { observed, work } = context.record;
  if (observed.inventory.length > record.observed.inventory.length)
    context.apply(withRun, { seenSinceLastCall: false });
  if (work.calls.filter(isOpen).length > record.work.calls.filter(isOpen).length) return 'again';
  return waitForSearch(context, isTeardown);
}

/** A teardown is the last to look. A create that finds its name taken has most likely met its own first try. */
function waitForSearch(context: StepContext, isTeardown: boolean): Wait | undefined {
  const { record, endpoint } = context;
  const concerns = record.work.lostCreates.filter(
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
      detail: `${endpoint.name} has not shown whether it carried out "${doubtful.summary}" twice.`,
      remedy: { kind: 'discover', params: { endpoint: endpoint.name } },
    });
  return undefined;
}

/** Once a teardown has deleted the deployment, it goes on to each duplicate in turn. */
export async function nextDuplicate(context: StepContext): Promise<Move | undefined> {
  const { duplicates, latest } = context.record.observed;
  if (duplicates.length === 0 || latest?.exists) return undefined;
  await reading(context, () => rereadDuplicates(context.services, context));
  const [next] = context.record.observed.duplicates;
  if (!next) return undefined;
  context.apply(takeUpDuplicate, next);
  context.apply(withRun, { seenSinceLastCall: false, isOnDuplicate: true });
  return 'again';
}
