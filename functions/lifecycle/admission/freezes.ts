import type { ActionName } from '../../../model/actions.ts';
import type { PauseScope } from '../../../model/pause.ts';
import { Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { describeFreeze, freezesOn, frozen, type Overriding } from '../../rules/automation/freezes.ts';
import type { Services } from '../services.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';

/** Refuses a person's change during a freeze. Answers with an administrator's override, if one was needed. */
export async function passFreeze(services: Services, subject: PauseScope): Promise<Overriding | undefined> {
  const { store, clock, rights, override } = services;
  const [freeze] = freezesOn(subject, (await store.pauses.get('all'))?.pauses ?? [], clock.now());
  if (!freeze) return undefined;
  if (override === undefined) throw frozen(freeze);
  if (!rights.isAdmin)
    throw new Refusal('forbidden', `${describeFreeze(freeze)} Only an administrator may override that.`);
  return { actor: rights.name, reason: override };
}

/** Reading a deployment and keeping it alive are never refused. What is automatic is held as by any pause. */
export function isHeldByFreeze(
  { action, scheduledTask }: { action: ActionName; scheduledTask?: string },
  record?: DeploymentRecord,
): boolean {
  // Destroying what is gone already changes nothing.
  return !scheduledTask && !definitionOf(action).isRoutine && !record?.gone;
}
