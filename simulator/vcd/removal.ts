import { vappOrVmAt } from './access.ts';
import { machinesOf, type VApp, type Vm } from './entities.ts';
import { neededFor, refuseIfBusy } from './locks.ts';
import type { Routes } from './protocol.ts';
import { badRequest } from './refusal.ts';
import { setDeployed } from './running.ts';
import type { Vcd } from './state.ts';
import { accepted } from './tasks.ts';
import type { Step } from './work.ts';

export function addRemovalRoutes(app: Routes, vcd: Vcd): void {
  app.delete('/api/vApp/:id', (c) => {
    const target = vappOrVmAt(c);
    refuseIfBusy(vcd, neededFor(vcd, target));
    const force = target.kind === 'vapp' && c.req.query('force') === 'true';
    return accepted(c, target, {
      operation: target.kind === 'vapp' ? 'vdcDeleteVapp' : 'vappDeleteVm',
      size: machinesOf(target).length,
      steps: [planRemoval(vcd, target, force)],
    });
  });
}

export function planRemoval(vcd: Vcd, target: VApp | Vm, force = false): Step {
  const what = target.kind === 'vm' ? 'VM' : 'vApp';
  const attached = () =>
    machinesOf(target).flatMap(({ disks }) => disks.flatMap(({ independent }) => independent ?? []));
  function check(): void {
    if (target.deployed && !force)
      vcd.wrongState(
        `The requested operation could not be executed on ${what} "${target.name}". Stop the ${what} and try again.`,
      );
    if (vcd.switches.attachedDiskOnDelete === 'refused' && attached().length > 0)
      badRequest(`The ${what} "${target.name}" has an independent disk attached.`);
  }

  check();
  return () => {
    // Someone may have started it since.
    check();
    if (vcd.switches.attachedDiskOnDelete === 'destroyed') for (const disk of attached()) vcd.remove(disk);
    vcd.remove(target);
    if (target.kind === 'vm' && target.vapp.machines.length === 0) setDeployed(vcd, target.vapp, false);
  };
}
