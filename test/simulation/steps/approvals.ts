// For a while the platforms hold requests for an approver, who answers late and not always yes.
import { switchFor } from '../switches.ts';

async function approvals(_, stage) {
  const { chance, clock, world, platforms, note } = stage;
  note('Requests need approval for 45 seconds.');
  await switchFor(45_000, 'approving', stage);
  await clock.sleep(chance.pick([0, 20_000, 120_000]));
  world.catchUp();
  for (const platform of platforms) {
    for (const id of platform.awaitingApproval?.() ?? []) {
      const verdict = chance.happens(0.75) ? 'approve' : 'reject';
      platform.outside({ id, do: verdict });
      note(`The approver on ${platform.name} says ${verdict}.`);
    }
  }
}

export const approvalSteps = { approvals: { play: approvals } };
