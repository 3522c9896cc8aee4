import { dueNow } from '../../rules/automation/agenda.ts';
import { overtakersOf, type Waiting } from '../../rules/operations/waits.ts';
import { policyContextReader } from '../automation/policy-context.ts';
import type { StepContext } from './context.ts';

/** What the holder has to make way for, in words. An extension or a pause can have made a queued stop pointless. */
export async function overtakerOf(
  { services, record, now }: StepContext,
  waiting: Waiting,
): Promise<string | undefined> {
  const overtakers = overtakersOf(record, waiting, now);
  const due = overtakers.some(({ scheduledTask }) => scheduledTask)
    ? dueNow(record, await policyContextReader(services)(record))
    : [];
  const first = overtakers.find(
    ({ scheduledTask }) =>
      !scheduledTask || due.some((each) => each.kind === 'operation' && each.key === scheduledTask),
  );
  return first && `operation ${first.id} (${first.action})`;
}
