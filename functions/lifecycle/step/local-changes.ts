import { listOf } from '../../../model/wording.ts';
import { type Chore, ofKind } from '../../rules/goals/change.ts';
import { handOver, takeIn } from '../../rules/inventory/custody.ts';
import { winKeptDisk } from '../disks/kept-disks.ts';
import { allowForLag, awaitEffect } from './effect.ts';
import type { Move, Turn } from './context.ts';

/** Does what needs no call. The chores of a phase are all of one kind. Answers nothing if the next phase may begin. */
export async function doChores(turn: Turn, chores: Chore[]): Promise<Move | undefined> {
  const { services, record, run, operation } = turn;
  switch (chores[0]?.kind) {
    case 'take-disk':
      for (const chore of ofKind(chores, 'take-disk')) {
        takeIn(record, chore, await winKeptDisk(services, chore.disk.id, operation.id));
        run.seenSinceLastCall = false;
      }
      return 'again';
    case 'hand-over':
      for (const { disk } of ofKind(chores, 'hand-over')) handOver(record, disk, turn.now);
      return 'again';
    case 'await-address':
      return turn.heldUpBy(
        'address',
        `an address on ${listOf(ofKind(chores, 'await-address').map(({ machine }) => machine.name))}`,
      );
    case 'expect':
      return awaitEffect(turn, chores, []);
    default:
      if (ofKind(chores, 'await-sign').some(({ isRequired }) => isRequired))
        return awaitEffect(turn, chores, []);
      return turn.ownCalls.length > 0 ? allowForLag(turn) : undefined;
  }
}
