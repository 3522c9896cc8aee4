// Takes one deployment as far through a rollout's steps as it can go now.
import type { ActionRequest } from '../../../model/actions.ts';
import type { Pause } from '../../../model/pause.ts';
import { messageOf, problem, Refusal } from '../../../model/problem.ts';
import type { MemberRecord, RolloutRecord } from '../../../model/records/rollout.ts';
import { freezesOn } from '../../rules/automation/freezes.ts';
import { isWindingDown } from '../../rules/rollouts/course.ts';
import {
  afterOperation,
  failedWith,
  following,
  identityOfStep,
  isThrough,
  toTryAgain,
} from '../../rules/rollouts/members.ts';
import { rightsOf } from '../../rules/teams/rights.ts';
import { MINUTE, secondsBetween } from '../../rules/time.ts';
import { admit, operationIdOf } from '../admission/admit.ts';
import { isHeldByFreeze } from '../admission/freezes.ts';
import type { OperationRequest } from '../admission/validate.ts';
import { TryLater } from '../ports/adapter.ts';
import { requireDeployment, showOperation } from '../queries/read.ts';
import { cancel, lineOfRetries, retryOf } from '../queue/cancel-and-retry.ts';
import type { Services } from '../services.ts';
import { checkUndoWindow, lossesAllowed } from './plan.ts';

/** How long a step is tried while its platform, or Tenure itself, keeps failing to take it. */
const PATIENCE_SECONDS = 10 * MINUTE;

export const FREEZE_ENDS = 'the end of a freeze';

export interface BatchContext {
  services: Services;
  rollout: RolloutRecord;
  steps: ActionRequest[];
  pauses: Pause[];
}

export function advanceMember(context: BatchContext, position: number): Promise<MemberRecord> {
  const { services, rollout } = context;
  return services.store.members.update({ membersId: rollout.membersId, position }, async (stored) => {
    // An execution of an earlier round must not undo what a later one has done.
    if (stored.round > rollout.round.number || (isThrough(stored, rollout) && stored.status !== 'pending'))
      return stored;
    let member: MemberRecord = { ...stored, waitingFor: undefined, stuckSince: undefined };
    try {
      if (member.round < rollout.round.number) member = await reopened(context, member);
      for (
        let before;
        member !== before && !member.waitingFor && ['pending', 'running'].includes(member.status);
      ) {
        before = member;
        member = await (member.current ? follow(context, member, member.current) : ask(context, member));
      }
      return member;
    } catch (error) {
      return setBack(services, { ...member, round: rollout.round.number }, stored, error);
    }
  });
}

/** Someone may have retried the failed operation themselves, and the rollout then goes by that retry. */
async function reopened({ services, rollout }: BatchContext, member: MemberRecord): Promise<MemberRecord> {
  const status = member.operations.length > 0 ? 'running' : 'pending';
  const open: MemberRecord = { ...member, status, round: rollout.round.number, error: undefined };
  if (!member.current) return open;
  const last = await showOperation(
    services,
    (await lineOfRetries(services, member.current)).at(-1)?.id ?? member.current,
  );
  return last.error ? toTryAgain(open, last) : following(open, last.id);
}

async function follow(
  { services, rollout }: BatchContext,
  member: MemberRecord,
  id: string,
): Promise<MemberRecord> {
  let operation = await showOperation(services, id);
  // One that has begun is left to end, since half a reboot is worse than a whole one.
  if (isWindingDown(rollout) && !operation.done && operation.step === null) {
    const by = rollout.round.isCancelled
      ? (rollout.interventions.at(-1)?.actor ?? rollout.actor)
      : `Rollout ${rollout.id}`;
    operation = await cancel(services, id, by).catch((error: unknown) => {
      if (error instanceof Refusal) return showOperation(services, id);
      throw error;
    });
  }
  if (operation.done) return afterOperation(member, operation, rollout);
  const waitingFor =
    operation.status === 'awaiting-approval'
      ? `an approval of its ${operation.action}`
      : `its ${operation.action}`;
  return { ...member, waitingFor };
}

async function ask(context: BatchContext, member: MemberRecord): Promise<MemberRecord> {
  const { services, rollout } = context;
  const id = operationIdOf(services, { identity: identityOfStep(member) });
  const wasAsked = async () => (await services.store.operations.get(id)) !== undefined;
  if (await wasAsked()) return following(member, id);
  if (isWindingDown(rollout))
    return member.status === 'pending' ? member : { ...member, status: 'cancelled' };
  if (freezeHolding(context, member)) return { ...member, waitingFor: FREEZE_ENDS };

  const { requester, override } = rollout.round;
  const asRequester = {
    ...services,
    rights: rightsOf(requester, services.config),
    override: override?.reason,
  };
  try {
    return following(member, (await admit(asRequester, await requestFor(context, asRequester, member))).id);
  } catch (error) {
    if (await wasAsked()) return following(member, id);
    if (!(error instanceof Refusal)) throw error;
    return error.problem.code === 'frozen'
      ? { ...member, waitingFor: FREEZE_ENDS }
      : failedWith(member, error.problem);
  }
}

/** The freeze that keeps its next step from being asked for, if there is one. */
export function freezeHolding(
  { services, rollout, pauses, steps }: BatchContext,
  member: MemberRecord,
): Pause | undefined {
  const step = steps[member.step];
  if (!step || !isHeldByFreeze(step)) return undefined;
  const passed = rollout.round.override?.freezes ?? [];
  return freezesOn(member, pauses, services.clock.now()).find(({ since }) => !passed.includes(since));
}

async function requestFor(
  { rollout, steps }: BatchContext,
  services: Services,
  member: MemberRecord,
): Promise<OperationRequest> {
  const { deployment, deploymentId } = member;
  const { name: actor, principal } = rollout.round.requester;
  const asRequester = { actor, principal, rolloutId: rollout.id };
  if (member.retryOf) return { ...(await retryOf(services, member.retryOf, actor)), ...asRequester };

  const [step, record] = [steps[member.step], await requireDeployment(services, deployment)];
  if (!step) throw new Error(`Rollout ${rollout.id} has no step ${member.step + 1}.`);
  if (record.id !== deploymentId)
    throw new Refusal(
      'wrong-state',
      `The name ${deployment} has passed to another deployment, which was left alone.`,
    );
  checkUndoWindow(services, member, record, step);
  return {
    ...asRequester,
    deployment,
    ifMatch: deploymentId,
    request: { ...step, reason: step.reason ?? rollout.reason },
    trigger: 'api',
    identity: identityOfStep(member),
    confirmedLosses: lossesAllowed(member, record, step),
  };
}

function setBack(
  { clock, log }: Services,
  member: MemberRecord,
  stored: MemberRecord,
  error: unknown,
): MemberRecord {
  const isPlatforms = error instanceof TryLater;
  if (!isPlatforms)
    log.error('A rollout could not go on with a deployment', { deployment: member.deployment, error });
  const now = clock.now();
  const stuckSince = (stored.step === member.step ? stored.stuckSince : undefined) ?? now;
  const status = member.operations.length > 0 ? 'running' : 'pending';
  if (secondsBetween(stuckSince, now) < PATIENCE_SECONDS)
    return {
      ...member,
      status,
      error: undefined,
      stuckSince,
      waitingFor: isPlatforms ? `${member.endpoint} to answer` : 'Tenure to recover',
    };
  return failedWith(
    member,
    isPlatforms
      ? problem('endpoint-unavailable', messageOf(error))
      : problem('internal', 'Tenure could not follow this deployment. Its log has the cause.'),
  );
}
