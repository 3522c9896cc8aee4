// What is really there, and what others can do to it.
import { type InventoryItem, moveToEnd, type OutsideAct } from '../platform.ts';
import { addMachines } from './provisioning.ts';
import {
  type Deployment,
  isDeployment,
  isMachine,
  type Machine,
  type Resource,
  type Snapshot,
} from './records.ts';
import { accounts } from './seed.ts';
import { deleteSnapshot } from './snapshots.ts';
import type { Vra } from './state.ts';
import { openRequest } from './work.ts';

const snapshotIdOf = (machine: Machine, { id }: Snapshot) => `${machine.id}/snapshots/${id}`;

export function inventoryOf(vra: Vra): InventoryItem[] {
  return [...vra.resources.values()].flatMap((resource): InventoryItem[] => {
    const { id, name } = resource;
    if (!isMachine(resource)) return [{ kind: isDeployment(resource) ? 'deployment' : 'other', id, name }];
    const { component, power, cpus, memoryMb, disks, snapshots } = resource;
    return [
      {
        kind: 'machine',
        id,
        name,
        component,
        power,
        cpus,
        memoryMb,
        ...(resource.parked && { isParked: true }),
        snapshots: snapshots.map(({ name, takenAt }) => ({ name, takenAt })),
      },
      ...disks.map(({ externalId, label, sizeGb }, place) => ({
        kind: 'disk' as const,
        id: externalId,
        name: label ?? `Hard disk ${place + 1}`,
        sizeGb,
        attachedTo: id,
      })),
      ...snapshots.map((each) => ({
        kind: 'other' as const,
        id: snapshotIdOf(resource, each),
        name: each.name,
      })),
    ];
  });
}

export function actFromOutside(vra: Vra, act: OutsideAct): boolean {
  if (act.do === 'approve' || act.do === 'reject') {
    const decide = vra.requests.get(act.id)?.decide;
    decide?.(act.do === 'approve');
    return decide !== undefined;
  }

  const resource = vra.resources.get(act.id);
  if (!resource) return act.do === 'delete' && vra.machines.some((machine) => deletePart(machine, act.id));
  if (act.do === 'delete') vra.remove(resource);
  else if (act.do === 'busy') hold(vra, resource, act.ms);
  else if (act.do === 'add-machine') return scaleOut(vra, vra.deploymentOf(resource), act.name);
  else if (isMachine(resource)) actOnMachine(vra, resource, act);
  else if (!isDeployment(resource) || ['attach-disk', 'add-disk', 'rename'].includes(act.do)) return false;
  else for (const machine of vra.machinesOf(resource)) actOnMachine(vra, machine, act);
  return true;
}

function scaleOut(vra: Vra, deployment: Deployment, name: string): boolean {
  const [component = ''] = Object.keys(deployment.settings);
  const before = new Set(vra.machinesOf(deployment));
  addMachines(vra, deployment, component, 1, vra.world.uuid());
  for (const machine of vra.machinesOf(deployment)) if (!before.has(machine)) machine.name = name;
  return true;
}

function actOnMachine(vra: Vra, machine: Machine, act: OutsideAct): void {
  machine.stale = undefined;
  if (act.do === 'power-on') vra.setPower(machine, 'on');
  if (act.do === 'power-off') vra.setPower(machine, 'off');
  if (act.do === 'resize') machine.cpus = act.cpus;
  if (act.do === 're-register') {
    machine.address = act.address;
    moveToEnd(vra.resources, machine);
  }
  // Custom properties are the nearest that vRA 7 has to tags.
  if (act.do === 'tag') machine.properties = { ...machine.properties, [act.key]: act.value };
  if (act.do === 'rename') machine.name = act.name;
  if (act.do === 'attach-disk' || act.do === 'add-disk')
    machine.disks = [...machine.disks, vra.newDisk(act.sizeGb, act.name, machine.disks)];
}

function deletePart(machine: Machine, id: string): boolean {
  const disk = machine.disks.find(({ externalId }) => externalId === id);
  const snapshot = machine.snapshots.find((each) => snapshotIdOf(machine, each) === id);
  if (!disk && !snapshot) return false;
  if (snapshot) deleteSnapshot(machine, snapshot);
  Object.assign(machine, { disks: machine.disks.filter((other) => other !== disk), stale: undefined });
  return true;
}

function hold(vra: Vra, resource: Resource, ms: number): void {
  const request = openRequest(vra, {
    user: accounts.colleague.username,
    group: vra.deploymentOf(resource).group,
    about: { resource, action: { id: vra.actionIdOf('backup'), name: 'Back Up' } },
    description: null,
    reasons: null,
    data: {},
  });
  vra.world.after(ms, () => vra.end(request, 'SUCCESSFUL'));
}
