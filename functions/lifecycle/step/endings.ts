// The last word of an operation that does not get to its end. It says what was done, and what exists.
import { type Problem, problem, Refusal } from '../../../model/problem.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import { isOpen } from '../../rules/calls.ts';
import { HOUR } from '../../rules/time.ts';
import type { Turn, Wait } from './turn.ts';

export function cancellation(turn: Turn): Refusal {
  const { overtakenBy } = turn.run;
  const why = overtakenBy ? `It was only waiting, and made way for ${overtakenBy}.` : 'It was cancelled.';
  return new Refusal('cancelled', [why, ...whatIsLeft(turn)].join(' '));
}

export function timedOut(turn: Turn, { obstacle }: Wait, seconds: number): Problem {
  const { endpoint, calls } = turn.record;
  const awaited = obstacle?.description ?? `${endpoint} to finish "${calls.find(isOpen)?.summary ?? ''}"`;
  const why = `It gave up after waiting ${countOf(Math.floor(seconds / HOUR), 'hour')} for ${awaited.replace(/\.$/, '')}.`;
  return problem('timed-out', [why, ...whatIsLeft(turn)].join(' '));
}

function whatIsLeft({ ownCalls, record, operation, hasSentCalls }: Turn): string[] {
  const open = ownCalls.find(isOpen);
  const done = ownCalls.filter(({ state }) => state === 'succeeded').map(({ summary }) => summary);
  const machines = (record.observed?.machines ?? []).map(({ name, power }) => `${name} (${power})`);
  const changesMachines = ['provision', 'add-machines', 'destroy', 'remove-machines'].includes(
    operation.action,
  );
  return [
    done.length > 0 && `It had done ${listOf(done)}, and a retry carries on from there.`,
    changesMachines && hasSentCalls && machines.length > 0 && `${record.name} now has ${listOf(machines)}.`,
    open && `"${open.summary}" may still be running on ${record.endpoint}; a refresh will look for it.`,
  ].filter((sentence) => typeof sentence === 'string');
}
