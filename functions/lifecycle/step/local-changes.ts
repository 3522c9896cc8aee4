import { listOf } from '../../../model/wording.ts';
import { type LocalChange, ofKind } from '../../rules/goals/change.ts';
import { handOver, takeIn } from '../../rules/inventory/custody.ts';
import { withRun } from '../../rules/revise.ts';
import { winKeptDisk } from '../disks/kept-disks.ts';
import { allowForLag, awaitEffect } from './effect.ts';
import type { Move, StepContext } from './context.ts';

/** Does what needs no call. The changes of a phase are all of one kind. Answers nothing if the next phase may begin. */
export async function makeLocalChanges(
  context: StepContext,
  changes: LocalChange[],
): Promise<Move | undefined> {
  const { services, operation } = context;
  switch (changes[0]?.kind) {
    case 'take-disk':
      for (const change of ofKind(changes, 'take-disk')) {
        context.apply(takeIn, change, await winKeptDisk(services, change.disk.id, operation.id));
        context.apply(withRun, { seenSinceLastCall: false });
      }
      return 'again';
    case 'hand-over':
      for (const { disk } of ofKind(changes, 'hand-over')) context.apply(handOver, disk, context.now);
      return 'again';
    case 'await-address':
      return context.heldUpBy(
        'address',
        `an address on ${listOf(ofKind(changes, 'await-address').map(({ machine }) => machine.name))}`,
      );
    case 'expect':
      return awaitEffect(context, changes, []);
    default:
      if (ofKind(changes, 'await-sign').some(({ isRequired }) => isRequired))
        return awaitEffect(context, changes, []);
      return context.ownCalls.length > 0 ? allowForLag(context) : undefined;
  }
}
