import type { Entity } from './entities.ts';
import type { Vcd } from './state.ts';

/** Entities give the number, and query records the word. */
export const statusNumbers = {
  FAILED_CREATION: -1,
  UNRESOLVED: 0,
  RESOLVED: 1,
  SUSPENDED: 3,
  POWERED_ON: 4,
  POWERED_OFF: 8,
  MIXED: 10,
  PARTIALLY_POWERED_OFF: 20,
  PARTIALLY_SUSPENDED: 21,
};
type Status = keyof typeof statusNumbers;

export function statusOf(vcd: Vcd, entity: Entity): Status {
  if (entity.kind === 'vm') {
    if (entity.power === 'on') return 'POWERED_ON';
    if (entity.power === 'suspended')
      return entity.deployed && vcd.switches.suspendedButDeployedStatus === 21
        ? 'PARTIALLY_SUSPENDED'
        : 'SUSPENDED';
    return entity.deployed && vcd.switches.stoppedButDeployedStatus === 20
      ? 'PARTIALLY_POWERED_OFF'
      : 'POWERED_OFF';
  }
  if (entity.creation !== 'done') return entity.creation === 'failed' ? 'FAILED_CREATION' : 'UNRESOLVED';
  if (entity.kind === 'disk') return 'RESOLVED';

  const [status = 'RESOLVED', ...others] = new Set(entity.machines.map((vm) => statusOf(vcd, vm)));
  const isStartedButIdle =
    entity.deployed && status === 'POWERED_OFF' && entity.machines.some((vm) => !vm.deployed);
  return others.length > 0 || isStartedButIdle ? 'MIXED' : status;
}
