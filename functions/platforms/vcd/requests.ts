// The requests that vCD takes.
import type { Change } from './api.ts';
import { attachment } from './bodies.ts';
import type { EntityChange } from './call-kinds.ts';
import { pathOf } from './ids.ts';
import type { Slot } from './machine.ts';
import { type Element, fields, tag, type Tree } from './xml.ts';

type PlatformRequest = EntityChange & { kind: 'change' };
type Body = (context: Parameters<PlatformRequest['build']>[0]) => Tree;

export function requestOn(
  on: string,
  operation: string | undefined,
  method: Change['method'],
  suffix: string,
  type?: string,
  body?: Body,
): PlatformRequest {
  return {
    kind: 'change',
    on,
    operation,
    build: (context) => ({ method, path: pathOf(on) + suffix, type, body: body?.(context) }),
  };
}

export function deleting(on: string): PlatformRequest {
  return { ...requestOn(on, undefined, 'DELETE', ''), isDeletion: true };
}

const powerOperations = {
  powerOn: 'vappDeploy',
  suspend: 'vappSuspend',
  reboot: 'vappRebootGuest',
  reset: 'vappReset',
};

export function powering(on: string, action: keyof typeof powerOperations): PlatformRequest {
  return requestOn(on, powerOperations[action], 'POST', `/power/action/${action}`);
}

/** Only undeploying releases a machine. `powerOff` on its own would leave it deployed. */
export function undeploying(on: string, how: 'shutdown' | 'powerOff'): PlatformRequest {
  return requestOn(on, 'vappUndeployPowerOff', 'POST', '/action/undeploy', 'undeployVAppParams', () =>
    tag('UndeployVAppParams', {}, fields({ UndeployPowerAction: how })),
  );
}

export function recomposing(vAppId: string, body: Body): PlatformRequest {
  return requestOn(vAppId, 'vdcRecomposeVapp', 'POST', '/action/recomposeVApp', 'recomposeVAppParams', body);
}

export function reconfiguring(
  vmId: string,
  edit: (vm: Element | undefined, hrefOf: (id: string) => string) => Tree,
): PlatformRequest {
  return requestOn(vmId, 'vappUpdateVm', 'POST', '/action/reconfigureVm', 'vm', ({ current, hrefOf }) =>
    edit(current, hrefOf),
  );
}

export function movingDisk(
  vmId: string,
  action: 'attach' | 'detach',
  diskId: string,
  slot?: Slot,
): PlatformRequest {
  return requestOn(
    vmId,
    undefined,
    'POST',
    `/disk/action/${action}`,
    'diskAttachOrDetachParams',
    ({ hrefOf }) => attachment(hrefOf(diskId), slot),
  );
}
