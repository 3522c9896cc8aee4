// The deployments whose machines Tenure makes one by one belong to a team with a quota, and sometimes with approvals.
// Those of catalog items and templates belong to another, whose quota holds only if their sizes are known beforehand.
import { Team } from '../../../model/teams.ts';
import { lookAtPlan } from './plans.ts';

export const LIMITED_TEAM = 'limited';

export const TEMPLATED_TEAM = 'templated';
/** The one person who is no administrator, and so cannot approve a size by asking for it. */
export const DEVELOPER = 'developer';

export const teamOfWay = ({ image }) => (image ? LIMITED_TEAM : TEMPLATED_TEAM);

/** Room for what the team starts with, and one machine more. */
export function drawTeam(chance, deployments) {
  const machines = deployments.flatMap(({ image, spec }) => (image ? spec.machines : [])).length + 1;
  const approvals = chance.happens(0.3) ? ['destroy', 'remove-machines', 'add-machines', 'resize'] : [];
  return { quota: { machines }, approvals, approvalsLapseAfter: '3m' };
}

/** Room for a few machines more than the team starts with or, now and then, for one fewer. */
export function drawTemplatedTeam(chance, deployments) {
  const first = deployments.flatMap(({ name, components }) => components?.(name) ?? []).length;
  const machines = Math.max(0, first + chance.pick([-1, 0, 1, 1, 2, 2, 3, 3]));
  return { quota: { machines }, operators: [DEVELOPER], approvalsLapseAfter: '3m' };
}

export const teamsOf = ({ team = {}, templatedTeam = {} }) => ({
  default: Team.parse({}),
  [LIMITED_TEAM]: Team.parse(team),
  [TEMPLATED_TEAM]: Team.parse(templatedTeam),
});

async function rule(approver, { id, action, deployment }, stage) {
  const { chance, clock, cloud, ledger, note } = stage;
  await clock.sleep(ledger.isWindingUp ? 500 : chance.pick([500, 5000, 30_000, 60_000, 200_000]));
  const verdict = ledger.isWindingUp || chance.happens(0.75) ? 'approve' : 'reject';
  const path = `/operations/${id}/${verdict}`;
  const plan = verdict === 'approve' && chance.happens(0.6) && (await lookAtPlan(path, {}, stage, approver));
  if (verdict === 'approve') ledger.approvers.set(id, [...(ledger.approvers.get(id) ?? []), approver]);
  const answer = await cloud.request('POST', path, { planId: plan?.planId }, {}, approver);
  if (plan && answer?.status < 300) ledger.shownToApprovers.set(id, plan.losses);
  note(`${deployment}: the ${approver} says ${verdict} to ${action}: ${answer?.body.detail ?? 'accepted'}`);
}

/** An approver answers each request once, not always with yes, and sometimes too late. */
function watchForApprovals(_, stage) {
  const seen = new Set();
  stage.ledger.whenApprovalIsNeeded = async (operation) => {
    if (seen.has(operation.id)) return;
    seen.add(operation.id);
    await rule('approver', operation, stage);
    if (operation.trigger === 'console') await rule('second approver', operation, stage);
  };
}

export const teamSteps = { 'watch-for-approvals': { weight: 0, play: watchForApprovals } };
