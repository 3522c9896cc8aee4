// Power, and the other things that a machine offers besides Reconfigure and snapshots.
import { type Action, MACHINE, VIRTUAL } from './action.ts';
import { changeLease } from './deployment-actions.ts';
import type { Machine, Power } from './records.ts';
import type { Vra } from './state.ts';

interface PowerAction {
  from: Power[];
  to: Power | 'restarted';
  /** The status while it runs. */
  transition?: string;
  asksGuest?: boolean;
}

function power(
  name: string,
  binding: string,
  { from, to, transition, asksGuest }: PowerAction,
): Action<Machine> {
  return {
    name,
    binding: MACHINE + binding,
    fits: (machine) => !machine.parked && from.includes(machine.power),
    work: (machine, vra) => ({
      obstacle:
        asksGuest && !vra.switches.guestTools ? 'VMware Tools is not running in the guest.' : undefined,
      begin: () => (machine.transition = transition),
      finish: () => (to === 'restarted' ? vra.restart(machine) : vra.setPower(machine, to)),
    }),
  };
}

function reprovision(machine: Machine, vra: Vra): void {
  machine.disks = machine.disks.map(({ sizeGb, label, serial }) => ({
    ...vra.newDisk(sizeGb, label, []),
    serial,
  }));
  Object.assign(machine, { snapshots: [], currentSnapshotId: undefined });
  vra.restart(machine);
}

export const machineActions: Action<Machine>[] = [
  power('Power On', 'PowerOn', { from: ['off', 'suspended'], to: 'on', transition: 'TurningOn' }),
  power('Power Off', 'PowerOff', { from: ['on', 'suspended'], to: 'off', transition: 'TurningOff' }),
  power('Shutdown', 'Shutdown', { from: ['on'], to: 'off', transition: 'ShuttingDown', asksGuest: true }),
  power('Reboot', 'Reboot', { from: ['on'], to: 'restarted', asksGuest: true }),
  power('Power Cycle', 'Reset', { from: ['on'], to: 'restarted' }),
  power('Suspend', 'Suspend', { from: ['on'], to: 'suspended' }),
  { ...changeLease, binding: `${MACHINE}ChangeLease` },
  {
    name: 'Install Tools',
    binding: `${MACHINE}InstallTools`,
    fits: ({ power }) => power === 'on',
    work: () => ({ finish: () => undefined }),
  },
  {
    name: 'Reprovision',
    binding: `${MACHINE}Reprovision`,
    work: (machine, vra) => ({ finish: () => reprovision(machine, vra) }),
  },
  {
    name: 'Destroy',
    binding: `${VIRTUAL}Destroy`,
    work: (machine, vra) => ({
      begin: () => (machine.transition = 'UnprovisionMachine'),
      finish: () => vra.remove(machine),
    }),
  },
];
