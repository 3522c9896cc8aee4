// When a lease ends, the machines are powered off. After the archive period they are destroyed.
import type { Deployment } from './records.ts';
import type { Vra } from './state.ts';

export const DAY_MS = 86_400_000;

export function destructionOf({ switches }: Vra, { leaseEnd }: Deployment): number | undefined {
  return leaseEnd && leaseEnd + switches.archiveDays * DAY_MS;
}

export function setLease(vra: Vra, deployment: Deployment, end: number): void {
  const { world } = vra;
  Object.assign(deployment, { leaseEnd: end, isExpired: false });
  const unlessRenewed = (happen: () => void) => () => {
    if (deployment.leaseEnd === end && vra.resources.has(deployment.id)) happen();
  };

  function expire(): void {
    deployment.isExpired = true;
    world.noteExpiry(deployment.name);
    for (const machine of vra.machinesOf(deployment)) vra.setPower(machine, 'off');
    world.after(
      vra.switches.archiveDays * DAY_MS,
      unlessRenewed(() => vra.remove(deployment)),
    );
  }
  world.after(Math.max(0, end - world.now), unlessRenewed(expire));
}
