// The deployments whose machines Tenure makes one by one belong to a team with a quota, and sometimes with approvals.
import { Team } from '../../../model/teams.ts';

export const LIMITED_TEAM = 'limited';

export const teamOfWay = ({ image }) => (image ? LIMITED_TEAM : 'default');

/** Room for what the team starts with, and one machine more. */
export function drawTeam(chance, deployments) {
  const machines = deployments.flatMap(({ image, spec }) => (image ? spec.machines : [])).length + 1;
  const approvals = chance.happens(0.3) ? ['destroy', 'remove-machines', 'add-machines', 'resize'] : [];
  return { quota: { machines }, approvals, approvalsLapseAfter: '3m' };
}

export const teamsOf = ({ team = {} }) => ({ default: Team.parse({}), [LIMITED_TEAM]: Team.parse(team) });

/** The approver answers each request once, not always with yes, and sometimes too late. */
function watchForApprovals(_, { chance, clock, cloud, ledger, note }) {
  const seen = new Set();
  ledger.whenApprovalIsNeeded = async ({ id, action, deployment }) => {
    if (seen.has(id)) return;
    seen.add(id);
    await clock.sleep(chance.pick([500, 5000, 30_000, 60_000, 200_000]));
    const verdict = chance.happens(0.75) ? 'approve' : 'reject';
    if (verdict === 'approve') ledger.approved.add(id);
    const answer = await cloud.request('POST', `/operations/${id}/${verdict}`, {}, {}, 'approver');
    note(
      `${deployment}: the team’s approver says ${verdict} to ${action}: ${answer?.body.detail ?? 'accepted'}`,
    );
  };
}

export const teamSteps = { 'watch-for-approvals': { weight: 0, play: watchForApprovals } };
