// The requests that vCD takes, as orders.
import type { Change } from './api.ts';
import { attachment } from './bodies.ts';
import type { EntityChange } from './call-kinds.ts';
import { pathOf } from './ids.ts';
import type { Slot } from './machine.ts';
import { type Element, fields, tag, type Tree } from './xml.ts';

type Order = EntityChange & { kind: 'change' };
type Body = (context: Parameters<Order['request']>[0]) => Tree;

export function order(
  on: string,
  operation: string | undefined,
  method: Change['method'],
  suffix: string,
  type?: string,
  body?: Body,
): Order {
  return {
    kind: 'change',
    on,
    operation,
    request: (context) => ({ method, path: pathOf(on) + suffix, type, body: body?.(context) }),
  };
}

export function deleting(on: string): Order {
  return { ...order(on, undefined, 'DELETE', ''), isDeletion: true };
}

const powerOperations = {
  powerOn: 'vappDeploy',
  suspend: 'vappSuspend',
  reboot: 'vappRebootGuest',
  reset: 'vappReset',
};

export function powering(on: string, action: keyof typeof powerOperations): Order {
  return order(on, powerOperations[action], 'POST', `/power/action/${action}`);
}

/** Only undeploying releases a machine. `powerOff` on its own would leave it deployed. */
export function undeploying(on: string, how: 'shutdown' | 'powerOff'): Order {
  return order(on, 'vappUndeployPowerOff', 'POST', '/action/undeploy', 'undeployVAppParams', () =>
    tag('UndeployVAppParams', {}, fields({ UndeployPowerAction: how })),
  );
}

export function recomposing(vAppId: string, body: Body): Order {
  return order(vAppId, 'vdcRecomposeVapp', 'POST', '/action/recomposeVApp', 'recomposeVAppParams', body);
}

export function reconfiguring(vmId: string, edit: (vm: Element | undefined) => Tree): Order {
  return order(vmId, 'vappUpdateVm', 'POST', '/action/reconfigureVm', 'vm', ({ current }) => edit(current));
}

export function movingDisk(vmId: string, action: 'attach' | 'detach', diskId: string, slot?: Slot): Order {
  return order(vmId, undefined, 'POST', `/disk/action/${action}`, 'diskAttachOrDetachParams', ({ hrefOf }) =>
    attachment(hrefOf(diskId), slot),
  );
}
