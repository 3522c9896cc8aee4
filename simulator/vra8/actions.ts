// The day-2 actions that exist, when each is valid, and what it does.
import type { InputSchema } from './seed.ts';
import type { Deployment, Json, Machine, Vra } from './state.ts';

export interface Action {
  id: string;
  valid: boolean;
  actionType?: 'RESOURCE_EXTENSION';
  schema?: InputSchema;
  /** Makes the change, or answers with why it fails. */
  perform?: (inputs: Json) => string | undefined;
}

function doing(change: (inputs: Json) => unknown): Action['perform'] {
  return (inputs) => {
    change(inputs);
    return undefined;
  };
}

export function deploymentActions(vra: Vra, deployment: Deployment): Action[] {
  const power = (to: 'ON' | 'OFF') => ({
    valid: vra.machinesOf(deployment).some((machine) => machine.power !== to),
    perform: doing(() => vra.machinesOf(deployment).forEach((machine) => vra.setPower(machine, to))),
  });
  return [
    { id: 'Deployment.PowerOn', ...power('ON') },
    { id: 'Deployment.PowerOff', ...power('OFF') },
    { id: 'Deployment.Delete', valid: true },
  ];
}

export function machineActions(vra: Vra, machine: Machine): Action[] {
  const isOn = machine.power === 'ON';
  const switchTo = (...states: Machine['power'][]) =>
    doing(() => states.forEach((state) => vra.setPower(machine, state)));
  const throughGuest = (perform: Action['perform']): Action['perform'] =>
    vra.switches.guestTools
      ? perform
      : () => 'Cannot complete operation because VMware Tools is not running in this virtual machine.';

  const actions: Action[] = [
    { id: 'PowerOn', valid: !isOn, perform: switchTo('ON') },
    { id: 'PowerOff', valid: isOn, perform: switchTo('OFF') },
    { id: 'Shutdown', valid: isOn, perform: throughGuest(switchTo('OFF')) },
    { id: 'Reboot', valid: isOn, perform: throughGuest(switchTo('OFF', 'ON')) },
    { id: 'Reset', valid: isOn, perform: switchTo('OFF', 'ON') },
    { id: 'Suspend', valid: isOn, perform: switchTo('SUSPEND') },
    { id: 'Remote.Console', valid: isOn, actionType: 'RESOURCE_EXTENSION' },
    {
      id: 'Add.Disk',
      valid: true,
      schema: {
        type: 'object',
        properties: { name: { type: 'string' }, capacityGb: { type: 'integer', minimum: 1 } },
        required: ['name', 'capacityGb'],
      },
      perform: doing(({ name, capacityGb }) => {
        const digits = vra.switches.diskNamesGetDigits
          ? `-${100 + Math.floor(vra.world.random() * 900)}`
          : '';
        vra.addDisk(machine, { name: String(name) + digits, sizeGb: Number(capacityGb), boot: false });
      }),
    },
  ];
  return actions.map((action) => ({ ...action, id: `Cloud.vSphere.Machine.${action.id}` }));
}
