// What is really there, and what others can do to it.
import { type InventoryItem, moveToEnd, type OutsideAct } from '../platform.ts';
import { deleteSnapshot } from './hardware.ts';
import type { Deployment, Disk, Machine, Tag } from './records.ts';
import { accounts } from './seed.ts';
import type { Vra } from './state.ts';
import { machineView } from './views.ts';
import { isBusy, startRequest } from './work.ts';

export function inventoryOf(vra: Vra): InventoryItem[] {
  const deployments = [...vra.deployments.values()];
  const machines = [...vra.machines.values()];
  const others = [
    ...deployments.flatMap(({ networks }) => networks),
    ...machines.flatMap(({ snapshots }) => snapshots),
  ];
  return [
    ...deployments.map(({ id, name }) => ({ kind: 'deployment' as const, id, name })),
    ...others.map(({ id, name }) => ({ kind: 'other' as const, id, name })),
    ...machines.map((machine) => {
      const { id, name, cpus, memoryMb, component } = machine;
      const tags = Object.fromEntries(machine.tags.map(({ key, value }) => [key, value]));
      const snapshots = machine.snapshots.map((each) => ({ name: each.name, takenAt: each.createdAt }));
      const power = vra.powerOf(machine);
      return { kind: 'machine' as const, id, name, power, cpus, memoryMb, component, tags, snapshots };
    }),
    ...[...vra.disks.values(), ...vra.forgottenDisks.values()].map(({ id, name, sizeGb, machineId }) => ({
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
  const deployment = vra.deployments.get(machine?.deploymentId ?? disk?.deploymentId ?? act.id);
  if (deployment) deployment.stale = undefined;

  if (disk) return actOnDisk(vra, disk, act);
  if (!deployment)
    return act.do === 'delete' && (vra.forgottenDisks.delete(act.id) || deleteAnySnapshot(vra, act.id));
  if (act.do === 'add-machine') return addMachine(vra, deployment, act.name);
  if (!machine && ['attach-disk', 'add-disk', 'rename'].includes(act.do)) return false;
  if (act.do === 'busy') return keepBusy(vra, deployment, act.ms);
  if (!machine && act.do === 'delete') vra.removeDeployment(deployment);
  else
    for (const each of machine ? [machine] : vra.machinesOf(deployment))
      actOnMachine(vra, deployment, each, act);
  return true;
}

function addMachine(vra: Vra, deployment: Deployment, component: string): boolean {
  const settings = { origin: 'iaas', type: 'Cloud.Machine', component, cpus: 1, memoryMb: 1024 } as const;
  const machine = vra.addMachine(deployment, { ...settings, owner: accounts.colleague.username });
  machine.name = component;
  vra.setPower(machine, 'ON');
  return true;
}

function keepBusy(vra: Vra, deployment: Deployment, ms: number): boolean {
  const requestedBy = accounts.colleague.username;
  if (!isBusy(deployment))
    startRequest(vra, deployment, { name: 'Backup', requestedBy, ms, perform: () => undefined });
  return true;
}

function actOnDisk(vra: Vra, disk: Disk, act: OutsideAct): boolean {
  if (act.do === 'delete') vra.removeDisk(disk);
  if (act.do === 'tag') setTag(disk, act);
  return act.do === 'delete' || act.do === 'tag';
}

function actOnMachine(vra: Vra, deployment: Deployment, machine: Machine, act: OutsideAct): void {
  if (act.do === 'delete') {
    if (vra.switches.deletedMachinesStayListed)
      deployment.missing.push({ ...machineView(vra, machine), syncStatus: 'MISSING' });
    vra.removeMachine(machine);
  }
  if (act.do === 'power-on') vra.setPower(machine, 'ON');
  if (act.do === 'power-off') vra.setPower(machine, 'OFF');
  if (act.do === 'resize') machine.cpus = act.cpus;
  if (act.do === 'tag') setTag(machine, act);
  if (act.do === 'rename') machine.name = act.name;
  if (act.do === 'add-disk') vra.addDiskTo(machine, { origin: 'action', name: act.name, sizeGb: act.sizeGb });
  if (act.do === 're-register') {
    for (const nic of machine.nics.slice(0, 1)) nic.address = act.address;
    moveToEnd(vra.machines, machine);
    vra.noteNewest(machine);
  }
  if (act.do === 'attach-disk') {
    const { name, sizeGb } = act;
    const owner = accounts.colleague.username;
    vra.attach(machine, vra.addDisk({ origin: 'iaas', name, sizeGb, projectId: machine.projectId, owner }));
  }
}

function setTag(tagged: { tags: Tag[] }, { key, value }: Tag): void {
  tagged.tags = [...tagged.tags.filter((tag) => tag.key !== key), { key, value }];
}

function deleteAnySnapshot(vra: Vra, id: string): boolean {
  const machine = [...vra.machines.values()].find(({ snapshots }) =>
    snapshots.some((snapshot) => snapshot.id === id),
  );
  if (machine) deleteSnapshot(machine, id);
  return machine !== undefined;
}
