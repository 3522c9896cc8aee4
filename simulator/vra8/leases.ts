import type { Deployment } from './records.ts';
import { systemUser } from './seed.ts';
import type { Vra } from './state.ts';
import { doing, isBusy, startRequest } from './work.ts';

const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

export function startLease(vra: Vra, deployment: Deployment): void {
  const { leaseDays } = vra.switches;
  if (leaseDays !== null) setLease(vra, deployment, vra.world.now + leaseDays * DAY_MS);
}

/** The lease ends on a whole minute, and vRA notices 10 to 15 minutes later. */
export function setLease(vra: Vra, deployment: Deployment, until: number): void {
  const { world } = vra;
  const lease = { endsAt: until - (until % MINUTE_MS), expired: false };
  deployment.lease = lease;
  const stillApplies = () => deployment.lease === lease && vra.deployments.has(deployment.id);

  function expire(): void {
    if (!stillApplies()) return;
    if (isBusy(deployment)) {
      world.after(10 * MINUTE_MS, expire);
      return;
    }
    startRequest(vra, deployment, {
      name: 'Expire',
      actionId: 'Deployment.Expire',
      requestedBy: systemUser,
      perform: doing(() => {
        lease.expired = true;
        world.noteExpiry(deployment.name);
        for (const machine of vra.machinesOf(deployment)) vra.setPower(machine, 'OFF');
        const { leaseGraceDays } = vra.switches;
        if (leaseGraceDays !== null) world.after(leaseGraceDays * DAY_MS, destroy);
      }),
    });
  }

  function destroy(): void {
    if (stillApplies()) vra.removeDeployment(deployment);
  }

  world.after(lease.endsAt - world.now + (10 + 5 * world.random()) * MINUTE_MS, expire);
}
