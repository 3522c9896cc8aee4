// The power routes, which are the same for a vApp and for one machine.
import { vappOrVmAt } from './access.ts';
import { segmentOf } from './addresses.ts';
import { machinesOf, vappOf, type VApp, type Vm } from './entities.ts';
import { withinLimit } from './leases.ts';
import { bodyOf, type Call, type Routes } from './protocol.ts';
import { badRequest, fail } from './refusal.ts';
import { deploy, powerOn, restartLease, setDeployed, stop, undeploy } from './running.ts';
import { inStartupOrder } from './startup.ts';
import type { Vcd } from './state.ts';
import { accepted } from './tasks.ts';
import { refuseUnlessReady } from './work.ts';

export function addPowerRoutes(app: Routes, vcd: Vcd): void {
  function readyTarget(c: Call): VApp | Vm {
    const target = vappOrVmAt(c);
    refuseUnlessReady(vcd, target);
    return target;
  }

  function refuseAs({ kind, name }: VApp | Vm, state: string): never {
    vcd.wrongState(
      `The requested operation could not be executed since ${kind === 'vm' ? 'VM' : 'vApp'} "${name}" is ${state}.`,
    );
  }

  function needTools(vm: Vm): void {
    if (!vcd.switches.guestTools)
      fail(
        `Cannot complete operation because VMware Tools is not running in the virtual machine "${vm.name}".`,
      );
  }

  function restart(vm: Vm): void {
    stop(vcd, vm);
    powerOn(vcd, vm);
  }

  function start(c: Call, { withPower = true, customize = false, leaseSeconds = 0 }): Response {
    const target = readyTarget(c);
    const vapp = vappOf(target);
    const all = inStartupOrder(machinesOf(target), 'start');
    const machines = all.filter((vm) => (withPower ? vm.power !== 'on' : !vm.deployed));
    if (vapp.expired) refuseAs(vapp, 'expired');
    if (machines.length === 0 && target.deployed) refuseAs(target, 'already running');
    if (customize && all.some((vm) => vm.deployed)) refuseAs(target, 'deployed');
    const segments = machines.flatMap(({ nics }) => nics.flatMap((nic) => segmentOf(vapp, nic) ?? []));
    return accepted(c, target, {
      operation: 'vappDeploy',
      alsoHolds: vcd.switches.deployHoldsNetworks ? segments : [],
      steps: machines.map((vm) => () => {
        vm.needsCustomization ||= customize;
        (withPower ? powerOn : deploy)(vcd, vm);
      }),
      finish() {
        setDeployed(vcd, vapp, true);
        if (!leaseSeconds) return;
        vapp.runtimeLeaseSeconds = leaseSeconds;
        restartLease(vcd, vapp);
      },
    });
  }

  app.post('/api/vApp/:id/power/action/powerOn', (c) => start(c, {}));
  app.post('/api/vApp/:id/action/deploy', async (c) => {
    const body = await bodyOf(c, 'deployVAppParams', 'DeployVAppParams');
    const asked = body.integer('@deploymentLeaseSeconds');
    return start(c, {
      withPower: body.flag('@powerOn'),
      customize: body.flag('@forceCustomization'),
      leaseSeconds: asked && withinLimit(asked, vcd.switches.runtimeLeaseSeconds),
    });
  });

  const whileRunning: Record<string, { operation: string; inGuest?: boolean; act: (vm: Vm) => void }> = {
    powerOff: { operation: 'vappPowerOff', act: (vm) => stop(vcd, vm) },
    shutdown: { operation: 'vappShutdownGuest', inGuest: true, act: (vm) => stop(vcd, vm) },
    suspend: { operation: 'vappSuspend', act: (vm) => stop(vcd, vm, 'suspended') },
    reset: { operation: 'vappReset', act: restart },
    reboot: { operation: 'vappRebootGuest', inGuest: true, act: restart },
  };
  for (const [action, { operation, inGuest, act }] of Object.entries(whileRunning)) {
    app.post(`/api/vApp/:id/power/action/${action}`, (c) => {
      const target = readyTarget(c);
      const running = machinesOf(target).filter(({ power }) => power === 'on');
      if (running.length === 0) refuseAs(target, 'not running');
      const steps = running.map((vm) => () => {
        if (inGuest) needTools(vm);
        if (vm.power === 'on') act(vm);
      });
      return accepted(c, target, { operation, steps });
    });
  }

  app.post('/api/vApp/:id/action/undeploy', async (c) => {
    const action =
      (await bodyOf(c, 'undeployVAppParams', 'UndeployVAppParams')).text('UndeployPowerAction') ?? 'powerOff';
    if (!['powerOff', 'shutdown', 'suspend', 'force', 'default'].includes(action))
      badRequest(`Invalid undeploy power action "${action}".`);
    const target = readyTarget(c);
    if (!target.deployed) refuseAs(target, 'not running');
    const deployed = inStartupOrder(machinesOf(target), 'stop').filter((vm) => vm.deployed);
    return accepted(c, target, {
      operation: action === 'suspend' ? 'vappUndeploySuspend' : 'vappUndeployPowerOff',
      steps: deployed.map((vm) => () => {
        if (action === 'shutdown' && vm.power === 'on') needTools(vm);
        if (action !== 'suspend') stop(vcd, vm);
        undeploy(vcd, vm, 'suspended');
      }),
      finish() {
        if (target.kind === 'vapp') setDeployed(vcd, target, false);
      },
    });
  });

  app.post('/api/vApp/:id/action/discardSuspendedState', (c) => {
    const target = readyTarget(c);
    const suspended = machinesOf(target).filter(({ power }) => power === 'suspended');
    if (suspended.length === 0) refuseAs(target, 'not suspended');
    const steps = suspended.map((vm) => () => stop(vcd, vm));
    return accepted(c, target, { operation: 'vappDiscardSuspendedState', steps });
  });
}
