import type { Disk } from '../../../model/observation.ts';
import { listOf, timeText } from '../../../model/wording.ts';
import { type LocalChange, type NeedOf, ofKind } from '../../rules/goals/change.ts';
import { keysOfChangesTo } from '../../rules/goals/disks.ts';
import { handOver, takeIn } from '../../rules/inventory/custody.ts';
import { isOpen } from '../../rules/operations/calls.ts';
import { withRun } from '../../rules/revise.ts';
import { byTime } from '../../rules/time.ts';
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
      return handOverAll(
        context,
        ofKind(changes, 'hand-over').map(({ disk }) => disk),
      );
    case 'await-address':
      return context.heldUpBy(
        'address',
        `an address on ${listOf(ofKind(changes, 'await-address').map(({ machine }) => machine.name))}`,
      );
    case 'await-delay':
      return awaitDelay(context, ofKind(changes, 'await-delay'));
    case 'expect':
      return awaitEffect(context, changes, []);
    default:
      if (ofKind(changes, 'await-sign').some(({ isRequired }) => isRequired))
        return awaitEffect(context, changes, []);
      return context.ownCalls.length > 0 ? allowForLag(context) : undefined;
  }
}

function awaitDelay(context: StepContext, delays: NeedOf<'await-delay'>[]): Move | undefined {
  const [next] = delays.toSorted((a, b) => byTime(a.until, b.until));
  if (!next) return undefined;
  const { machine, until } = next;
  const awaited = `the start delay of ${machine.name}, which ends at ${timeText(until)}`;
  return { ...context.heldUpBy('start-delay', awaited), endsAt: until };
}

/** An overtaken call can still attach, grow or delete a disk, which is then not what was said to be kept. */
function handOverAll(context: StepContext, disks: Disk[]): Move {
  const keys = new Set(disks.flatMap(keysOfChangesTo));
  const running = context.record.work.calls.find(
    (call) => isOpen(call) && call.covers.some((key) => keys.has(key)),
  );
  if (running) return context.heldUpBy('busy', `${context.endpoint.name} to finish "${running.summary}"`);
  for (const disk of disks) context.apply(handOver, disk, context.now);
  return 'again';
}
