// Power, deployment and the leases that follow them.
import { awaitDhcp } from './addresses.ts';
import { customizeIfDue } from './customization.ts';
import type { Power, VApp, Vm } from './entities.ts';
import { guestAtFirstStart } from './guest.ts';
import type { Vcd } from './state.ts';

export function deploy(vcd: Vcd, vm: Vm): void {
  vm.deployed = true;
  setDeployed(vcd, vm.vapp, true);
}

export function powerOn(vcd: Vcd, vm: Vm): void {
  if (vm.deletedAt !== undefined) return;
  deploy(vcd, vm);
  vcd.setPower(vm, 'on');
  vm.guest ??= guestAtFirstStart(vm);
  customizeIfDue(vcd, vm);
  awaitDhcp(vcd, vm);
}

/** Leaves it deployed. */
export function stop(vcd: Vcd, vm: Vm, power: Power = 'off'): void {
  vcd.setPower(vm, power);
  vm.nics = vm.nics.map((nic) => (nic.mode === 'DHCP' ? { ...nic, address: undefined } : nic));
}

/** Leaves its vApp deployed, even if it was the last one running. */
export function undeploy(vcd: Vcd, vm: Vm, power: Power = 'off'): void {
  if (vm.power === 'on') stop(vcd, vm, power);
  vm.deployed = false;
}

export function undeployAll(vcd: Vcd, vapp: VApp, power: Power = 'off'): void {
  for (const vm of vapp.machines) undeploy(vcd, vm, power);
  setDeployed(vcd, vapp, false);
}

export function setDeployed(vcd: Vcd, vapp: VApp, deployed: boolean): void {
  if (vapp.deployed === deployed) return;
  vapp.deployed = deployed;
  restartLease(vcd, vapp);
}

export function restartLease(vcd: Vcd, vapp: VApp): void {
  const ms = 1000 * (vapp.deployed ? vapp.runtimeLeaseSeconds : vapp.storageLeaseSeconds);
  const lease = ms > 0 ? { endsAt: vcd.world.now + ms } : undefined;
  Object.assign(vapp, { runningLease: lease, expired: false });
  if (!lease) return;
  vcd.world.after(ms, () => {
    const { runtimeLeaseEnd, storageLeaseEnd } = vcd.switches;
    if (vapp.runningLease !== lease || !vcd.entities.has(vapp.uuid)) return;
    vcd.world.noteExpiry(vapp.name);
    if (vapp.deployed) {
      if (runtimeLeaseEnd !== 'nothing')
        undeployAll(vcd, vapp, runtimeLeaseEnd === 'suspend' ? 'suspended' : 'off');
    } else if (storageLeaseEnd === 'deleted') {
      vcd.remove(vapp);
    } else {
      vapp.expired = true;
    }
  });
}
