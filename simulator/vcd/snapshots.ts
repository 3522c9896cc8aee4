// A machine has at most one snapshot, and a vApp's is that of its machines.
import { vappOrVmAt } from './access.ts';
import { machinesOf, type VApp, type Vm } from './entities.ts';
import { hardwareOf } from './hardware.ts';
import { section, timestamp } from './links.ts';
import { bodyOf, type Routes } from './protocol.ts';
import { badRequest } from './refusal.ts';
import { powerOn, stop } from './running.ts';
import { diskIdOf } from './slots.ts';
import type { Vcd } from './state.ts';
import { accepted } from './tasks.ts';
import { refuseUnlessReady } from './work.ts';
import { element, type Xml } from './xml.ts';

export function addSnapshotRoutes(app: Routes, vcd: Vcd): void {
  app.post('/api/vApp/:id/action/createSnapshot', async (c) => {
    const withMemory =
      (await bodyOf(c, 'createSnapshotParams', 'CreateSnapshotParams')).flag('@memory') ?? true;
    const target = vappOrVmAt(c);
    refuseUnlessReady(vcd, target);
    const machines = machinesOf(target);
    if (machines.some(({ disks }) => disks.some(({ independent }) => independent)))
      badRequest('A snapshot cannot be taken of a VM that has an independent disk attached.');
    const steps = machines.map((vm) => () => {
      vm.snapshot = {
        createdAt: vcd.world.now,
        poweredOn: withMemory && vm.power === 'on',
        hardware: hardwareOf(vm),
      };
    });
    return accepted(c, target, { operation: 'vappCreateSnapshot', steps });
  });

  function revert(vm: Vm): void {
    if (!vm.snapshot) return;
    const { hardware, poweredOn } = vm.snapshot;
    // Independent disks are no part of a snapshot. They stay, unless a disk that comes back needs the slot.
    const ids = hardware.disks.map(diskIdOf);
    for (const disk of vm.disks)
      if (disk.independent && ids.includes(diskIdOf(disk))) vcd.detach(disk.independent);
    Object.assign(vm, hardware, {
      disks: [...hardware.disks, ...vm.disks.filter(({ independent }) => independent)],
    });
    (poweredOn ? powerOn : stop)(vcd, vm);
  }

  const actions = [
    ['revertToCurrentSnapshot', 'vappRevertToCurrentSnapshot', revert],
    ['removeAllSnapshots', 'vappRemoveAllSnapshots', (vm: Vm) => (vm.snapshot = undefined)],
  ] as const;
  for (const [action, operation, act] of actions) {
    app.post(`/api/vApp/:id/action/${action}`, (c) => {
      const target = vappOrVmAt(c);
      refuseUnlessReady(vcd, target);
      const machines = machinesOf(target).filter(({ snapshot }) => snapshot);
      if (machines.length === 0) badRequest(`"${target.name}" has no snapshot.`);
      return accepted(c, target, { operation, steps: machines.map((vm) => () => act(vm)) });
    });
  }
}

export function snapshotView(target: VApp | Vm): Xml {
  const snapshots = machinesOf(target).flatMap(({ snapshot }) => snapshot ?? []);
  const sizeMb = snapshots
    .flatMap(({ hardware }) => hardware.disks)
    .reduce((sum, disk) => sum + disk.sizeMb, 0);
  return section(
    'SnapshotSection',
    target,
    snapshots.length > 0 &&
      element('Snapshot', {
        created: timestamp(Math.max(...snapshots.map(({ createdAt }) => createdAt))),
        poweredOn: snapshots.some(({ poweredOn }) => poweredOn),
        size: sizeMb * 2 ** 20,
      }),
  );
}
