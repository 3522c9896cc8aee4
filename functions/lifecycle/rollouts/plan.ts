// A rollout's members and what each would lose. It goes by the records, since thousands cannot be read from their
// platforms within one request. Each operation reads the platform in its turn, and fails if it would lose more.
import type { ActionRequest } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { secondsIn } from '../../../model/duration.ts';
import { absent } from '../../../model/observation.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { MOST_MEMBERS, type RolloutPlan, type RolloutRequest } from '../../../model/rollout.ts';
import type { MemberRecord } from '../../../model/records/rollout.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import { describeFreeze, freezesOn } from '../../rules/automation/freezes.ts';
import { digest } from '../../rules/digest.ts';
import { isConvergence, wholeGoalOf } from '../../rules/goals/index.ts';
import { checkStrangersWereShown } from '../../rules/goals/removing.ts';
import { undoWindowOf } from '../../rules/leases/recycling.ts';
import { describeAll } from '../../rules/plan/lines.ts';
import { lossesIn } from '../../rules/plan/losses.ts';
import { checkAllowed, deletes } from '../../rules/status/allowed.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { isHeldByFreeze } from '../admission/freezes.ts';
import { DRY_RUN } from '../admission/preview.ts';
import { checkSupported } from '../admission/support.ts';
import { listPauses } from '../automation/pauses.ts';
import type { Services } from '../services.ts';
import { goalContextOf } from '../step/goal-context.ts';
import { selectDeployments } from './select.ts';

/** A longer plan would not fit in the 6 MB that Lambda returns. */
const MOST_LOSSES = 20_000;

export type PlannedMember = Pick<
  MemberRecord,
  'deployment' | 'deploymentId' | 'endpoint' | 'team' | 'losses' | 'undoWindow'
> & {
  shown: RolloutPlan['items'][number];
};

/** The lines of a step's plan that lose data. A platform's own action is taken to delete until it has been looked up. */
function lossesOfStep(record: DeploymentRecord, step: ActionRequest): PlannedChange[] {
  // What a repair does is worked out from the platform, so a rollout lets it lose nothing.
  if (isConvergence(step)) return [];
  const latest = record.observed.latest ?? absent;
  const context = goalContextOf(record, {
    rootOperationId: DRY_RUN,
    lookups: { platformDeletes: true },
    latest,
  });
  return describeAll(wholeGoalOf(step, context).flat()).filter(({ losesData }) => losesData);
}

const mayBeUndone = (step: ActionRequest) => step.action === 'destroy' && !step.now;

function orRefusal<Result>(work: () => Result): Result | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

function planMember(
  { config }: Services,
  record: DeploymentRecord,
  steps: ActionRequest[],
  freeze?: string,
): PlannedMember {
  const { name: deployment, id, endpoint, team, observed, listsMachines } = record;
  const refusals = steps.map((step) =>
    orRefusal(() => {
      checkAllowed(record, { action: step.action, deletes: deletes(step) });
      checkSupported(record, step.action);
      checkStrangersWereShown(step, observed.latest ?? absent, listsMachines);
    }),
  );
  const plans = steps.map((step) => orRefusal(() => lossesOfStep(record, step)));
  // A later step may name what an earlier one has yet to make. But snapshots start no machine for a restart after them.
  const next = steps.findIndex(({ action }) => action !== 'snapshot');
  const restart = ['reboot', 'reset'].includes(steps[next]?.action ?? '') ? plans[next] : undefined;
  const obstacle =
    [refusals[0], plans[0], ...refusals, restart].find((result) => result instanceof Refusal)?.message ??
    freeze ??
    null;
  const losses = plans.flatMap((plan) => (plan instanceof Refusal ? [] : plan));
  const undoWindow = steps.some(mayBeUndone) ? undoWindowOf(config, record) : undefined;
  return {
    deployment,
    deploymentId: id,
    endpoint,
    team,
    losses: lossesIn(id, losses),
    undoWindow,
    shown: { deployment, losses, undoWindow: undoWindow ?? null, obstacle },
  };
}

function checkCount(members: PlannedMember[], expect: number | undefined): void {
  const selected = `The rollout selects ${countOf(members.length, 'deployment')}`;
  const refuse = (path: string, message: string) =>
    invalidInput({ path, message: `${message} Nothing was started.` });
  if (members.length === 0) throw refuse('select', 'No deployment matches all of this.');
  if (expect !== undefined && expect !== members.length)
    throw refuse(
      'expect',
      `${selected} (${listOf(members.map(({ deployment }) => deployment))}), not ${expect}.`,
    );
  if (members.length > MOST_MEMBERS) throw refuse('select', `${selected}, and the limit is ${MOST_MEMBERS}.`);
  if (members.reduce((sum, { shown }) => sum + shown.losses.length, 0) > MOST_LOSSES)
    throw refuse('select', `The rollout would lose more than ${MOST_LOSSES} things, which is the limit.`);
}

/** Whoever books a night inside a freeze should hear of that now, and not the morning after. */
async function freezeAtStart(services: Services, { steps, startAt }: RolloutRequest) {
  const mayBeHeld =
    startAt !== undefined && services.override === undefined && steps.some((step) => isHeldByFreeze(step));
  const pauses = mayBeHeld ? await listPauses(services) : [];
  return (record: DeploymentRecord) => {
    const [freeze] = startAt ? freezesOn(record, pauses, startAt) : [];
    return freeze && `The start is in a freeze. ${describeFreeze(freeze)}`;
  };
}

export async function planRollout(
  services: Services,
  request: RolloutRequest,
): Promise<{ plan: RolloutPlan; members: PlannedMember[] }> {
  const { select, steps, expect } = request;
  const freezeOn = await freezeAtStart(services, request);
  const members = await selectDeployments(services, select, (record) =>
    planMember(services, record, steps, freezeOn(record)),
  );
  checkCount(members, expect);
  for (const team of new Set(members.map((member) => member.team)))
    checkRole(services.rights, 'operator', team);
  const plan = {
    planId: digest(
      members.map(({ deploymentId, losses, undoWindow }) => [deploymentId, losses.toSorted(), undoWindow]),
    ),
    destructive: steps.some(deletes) || members.some(({ losses }) => losses.length > 0),
    items: members.map(({ shown }) => shown),
  };
  return { plan, members };
}

/** What a step may lose: what the plan showed, and what the rollout's own earlier steps made, such as a snapshot. */
export function lossesAllowed(member: MemberRecord, record: DeploymentRecord, step: ActionRequest): string[] {
  const made = new Set<unknown>(
    record.observed.inventory
      .filter(({ rootOperationId = '' }) => member.operations.includes(rootOperationId))
      .map(({ platformId }) => platformId),
  );
  const lines = made.size > 0 ? orRefusal(() => lossesOfStep(record, step)) : [];
  const own =
    lines instanceof Refusal ? [] : lines.filter(({ snapshotId, from }) => made.has(snapshotId ?? from));
  return [...member.losses, ...lossesIn(member.deploymentId, own)];
}

/** Someone who was shown a destroy that could be undone has not agreed to one that cannot. */
export function checkUndoWindow(
  { config }: Services,
  { undoWindow: shown }: MemberRecord,
  record: DeploymentRecord,
  step: ActionRequest,
): void {
  if (!shown || !mayBeUndone(step) || !record.observed.latest?.exists) return;
  if (secondsIn(undoWindowOf(config, record) ?? '0m') >= secondsIn(shown)) return;
  throw new Refusal(
    'plan-changed',
    `The rollout’s plan said that destroying ${record.name} could be undone for ${shown}, which is no longer so. It was left alone.`,
  );
}
