// The deployments whose machines Tenure makes one by one belong to a team with a quota, and sometimes with approvals.
import { Team } from '../../../model/teams.ts';
import { lookAtPlan } from './plans.ts';

export const LIMITED_TEAM = 'limited';

export const teamOfWay = ({ image }) => (image ? LIMITED_TEAM : 'default');

/** Room for what the team starts with, and one machine more. */
export function drawTeam(chance, deployments) {
  const machines = deployments.flatMap(({ image, spec }) => (image ? spec.machines : [])).length + 1;
  const approvals = chance.happens(0.3) ? ['destroy', 'remove-machines', 'add-machines', 'resize'] : [];
  return { quota: { machines }, approvals, approvalsLapseAfter: '3m' };
}

export const teamsOf = ({ team = {} }) => ({ default: Team.parse({}), [LIMITED_TEAM]: Team.parse(team) });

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
