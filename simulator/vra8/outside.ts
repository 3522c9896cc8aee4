// What is really there, and what others can do to it.
import type { InventoryItem, OutsideAct } from '../platform.ts';
import type { Machine, Vra } from './state.ts';

export function inventoryOf(vra: Vra): InventoryItem[] {
  const deployments = [...vra.deployments.values()];
  return [
    ...deployments.map(({ id, name }) => ({ kind: 'deployment' as const, id, name })),
    ...deployments
      .flatMap(({ networks }) => networks)
      .map((network) => ({ kind: 'other' as const, ...network })),
    ...[...vra.machines.values()].map((machine) => {
      const { id, name, cpus, memoryMb } = machine;
      return { kind: 'machine' as const, id, name, power: vra.powerOf(machine), cpus, memoryMb };
    }),
    ...[...vra.disks.values()].map(({ id, name, sizeGb, machineId }) => ({
      kind: 'disk' as const,
      id,
      name,
      sizeGb,
      attachedTo: machineId,
    })),
  ];
}

export function actFromOutside(vra: Vra, act: OutsideAct): boolean {
  const decide = vra.requests.get(act.id)?.decide;
  if (act.do === 'approve' || act.do === 'reject') {
    decide?.(act.do === 'approve');
    return decide !== undefined;
  }

  const disk = vra.disks.get(act.id);
  const machine = vra.machines.get(disk?.machineId ?? act.id);
  const deployment = vra.deployments.get(machine?.deploymentId ?? act.id);
  if (!deployment) return false;
  deployment.stale = undefined;

  if (disk) return act.do === 'delete' && vra.disks.delete(disk.id);
  if (!machine && act.do === 'delete') vra.removeDeployment(deployment);
  else for (const each of machine ? [machine] : vra.machinesOf(deployment)) actOnMachine(vra, each, act);
  return true;
}

function actOnMachine(vra: Vra, machine: Machine, act: OutsideAct): void {
  if (act.do === 'delete') vra.removeMachine(machine);
  if (act.do === 'power-on') vra.setPower(machine, 'ON');
  if (act.do === 'power-off') vra.setPower(machine, 'OFF');
  if (act.do === 'resize') machine.cpus = act.cpus;
  if (act.do === 'tag')
    machine.tags = [...machine.tags.filter(({ key }) => key !== act.key), { key: act.key, value: act.value }];
}
