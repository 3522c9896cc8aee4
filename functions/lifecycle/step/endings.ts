// The last word of an operation that does not get to its end. It says what was done, and what exists.
import { type Problem, problem, Refusal } from '../../../model/problem.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import { definitionOf } from '../../actions/index.ts';
import { isOpen } from '../../rules/operations/calls.ts';
import { HOUR } from '../../rules/time.ts';
import { tryToLook } from './look.ts';
import type { StepContext, Wait } from './context.ts';

export function cancellation(context: StepContext): Refusal {
  const { overtakenBy } = context.run;
  const why = overtakenBy
    ? `The operation was only waiting, and made way for ${overtakenBy}.`
    : 'The operation was cancelled.';
  return new Refusal('cancelled', [why, ...whatIsLeft(context)].join(' '));
}

export function timedOut(context: StepContext, { obstacle }: Wait, seconds: number): Problem {
  const { endpoint, work } = context.record;
  const awaited =
    obstacle?.description ?? `${endpoint} to finish "${work.calls.find(isOpen)?.summary ?? ''}"`;
  const why = `The operation gave up after waiting ${countOf(Math.floor(seconds / HOUR), 'hour')} for ${awaited.replace(/\.$/, '')}.`;
  return problem('timed-out', [why, ...whatIsLeft(context)].join(' '));
}

function mayHaveChangedMachines({ operation, hasSentCalls }: StepContext): boolean {
  return (
    hasSentCalls && ['Provision', 'Machines', 'Teardown'].includes(definitionOf(operation.action).family)
  );
}

/** Nothing is read while a call runs, so the record is from before it. */
export async function lookAtWhatIsLeft(context: StepContext): Promise<void> {
  if (mayHaveChangedMachines(context)) await tryToLook(context);
}

function whatIsLeft(context: StepContext): string[] {
  const { ownCalls, record, run } = context;
  const open = ownCalls.find(isOpen);
  const done = ownCalls.filter(({ state }) => state === 'succeeded').map(({ summary }) => summary);
  const machines = (record.observed.latest?.machines ?? []).map(({ name, power }) => `${name} (${power})`);
  const has = run.seenSinceLastCall ? 'now has' : 'was last seen with';
  const isEmptyShell =
    context.operation.action === 'provision' &&
    context.hasSentCalls &&
    run.seenSinceLastCall &&
    !open &&
    record.observed.latest?.machines.length === 0;
  return [
    done.length > 0 && `Tenure had done ${listOf(done)}, and a retry carries on from there.`,
    mayHaveChangedMachines(context) && machines.length > 0 && `${record.name} ${has} ${listOf(machines)}.`,
    isEmptyShell && `${record.name} is on ${record.endpoint}, with no machine in it.`,
    open && `"${open.summary}" may still be running on ${record.endpoint}; a refresh will look for it.`,
  ].filter((sentence) => typeof sentence === 'string');
}
