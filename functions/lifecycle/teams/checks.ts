// What teams add to the checks of a request. They are made at admission, and again at an approval.
import type { Request } from '../../../model/actions.ts';
import { Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { costChangeOf } from '../../rules/cost/plan.ts';
import { ratesOf } from '../../rules/cost/prices.ts';
import { usageOf } from '../../rules/teams/usage.ts';
import { growthBy } from '../admission/planned-changes.ts';
import type { ValidatedRequest } from '../admission/validate.ts';
import { reserve } from './quotas.ts';
import type { Services } from '../services.ts';
import type { Plan } from '../../../model/api.ts';
import { teamOf } from '../../../model/config.ts';
import { needsApproval } from '../../rules/teams/outcomes.ts';
import { knownOf, sizingOf, whyUnsized } from '../../rules/teams/sizing.ts';

export function reserveFor(
  services: Services,
  operationId: string,
  validated: ValidatedRequest,
): Promise<void> {
  const keeps = definitionOf(validated.payload.request.action).namesEndState
    ? usageOf(validated.record)
    : undefined;
  return reserve(services, operationId, { ...growthBy(validated), keeps });
}

/** It would hold the queue for days. On the same deployment, what it waits for would then queue behind it for ever. */
export async function checkFollowsNothingPending({ store }: Services, request: Request): Promise<void> {
  const earlier = 'after' in request && request.after ? await store.operations.get(request.after) : undefined;
  const record = earlier?.lapsesAt ? await store.deployments.get(earlier.deployment) : undefined;
  if (!earlier || !record?.work.pending.some(({ id }) => id === earlier.id)) return;
  throw new Refusal(
    'wrong-state',
    `This is to follow operation ${earlier.id}, which waits for an approver. Try again once that is approved.`,
  );
}

export interface Wait {
  /** Set if it is for want of a size. */
  why?: string;
}

/** Whether it has to wait for an approver. An administrator's own request is their yes to a size that is not known. */
export function waitOf(
  { config, rights }: Services,
  validated: ValidatedRequest,
  isAutomatic: boolean,
): Wait | undefined {
  const { record, payload, deletes, changes } = validated;
  const { request, lookups } = payload;
  const team = teamOf(config, record.team);
  const why = rights.isAdmin || record.gone ? undefined : whyUnsized(record, team.quota, sizingOf(validated));
  const isListed = needsApproval(team, request, { record, lookups, deletes, changes }, isAutomatic);
  return why || isListed ? { why } : undefined;
}

/** What a plan says besides its changes. */
export function outlookOf(
  services: Services,
  validated: ValidatedRequest,
  wait: Wait | undefined,
): Pick<Plan, 'needsApproval' | 'whyApproval' | 'size' | 'cost'> {
  return {
    ...costInPlan(services, validated),
    ...(wait && { needsApproval: true, whyApproval: wait.why }),
    ...(validated.payload.request.action === 'provision' && { size: knownOf(sizingOf(validated)) }),
    ...(validated.importOutlook && { size: validated.importOutlook.size }),
  };
}

export function costInPlan({ config }: Services, validated: ValidatedRequest): Pick<Plan, 'cost'> {
  const { endpoint, gone } = validated.record;
  const rates = gone ? undefined : ratesOf(config, endpoint);
  const cost = rates && costChangeOf(validated, rates);
  return cost ? { cost } : {};
}
