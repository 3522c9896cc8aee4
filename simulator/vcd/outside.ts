// What is really there, and what others can do to it.
import type { InventoryItem, OutsideAct } from '../platform.ts';
import { makeMachine, orderFrom } from './cloning.ts';
import { attach } from './disks.ts';
import { holderOf, machinesOf, type Disk, type Entity, type VApp, type Vm, type VmDisk } from './entities.ts';
import { urnOf, uuidIn } from './links.ts';
import { powerOn, undeploy, undeployAll } from './running.ts';
import { accounts, templates } from './seed.ts';
import { adapterOf, diskIdOf, freeSlot } from './slots.ts';
import { hasSeveralSnapshots } from './snapshots.ts';
import type { Vcd } from './state.ts';
import { closeTask, openTask } from './work.ts';

const PARAVIRTUAL = 5;
const busyWith = { vapp: 'vdcUpdateVapp', vm: 'vappUpdateVm', disk: 'vdcUpdateDisk' };

const internalDisksOf = (vm: Vm) => vm.disks.filter(({ independent }) => !independent);
const internalDiskId = (vm: Vm, disk: VmDisk) => `${urnOf(vm)}/disk/${diskIdOf(disk)}`;

export function inventoryOf(vcd: Vcd): InventoryItem[] {
  return [...vcd.entities.values()].flatMap((entity): InventoryItem[] => {
    const [id, name] = [urnOf(entity), entity.name];
    if (entity.kind === 'vapp') return [{ kind: 'deployment', id, name }];
    if (entity.kind === 'disk') {
      const { sizeMb, attachedTo } = entity;
      return [{ kind: 'disk', id, name, sizeGb: sizeMb / 1024, attachedTo: attachedTo && urnOf(attachedTo) }];
    }
    const { power, cpus, memoryMb } = entity;
    const disks = internalDisksOf(entity).map((disk) => ({
      kind: 'disk' as const,
      id: internalDiskId(entity, disk),
      name: `${name}-disk-${diskIdOf(disk)}`,
      sizeGb: disk.sizeMb / 1024,
      attachedTo: id,
    }));
    const snapshots = entity.snapshots.map((snapshot) => ({
      ...(hasSeveralSnapshots(vcd) && { name: snapshot.name }),
      takenAt: snapshot.createdAt,
    }));
    const policies = [entity.policies.sizing, entity.policies.placement].flatMap(
      (policy) => policy?.name ?? [],
    );
    return [
      { kind: 'machine', id, name, power, cpus, memoryMb, snapshots, policies, guest: entity.guest },
      ...disks,
    ];
  });
}

export function actFromOutside(vcd: Vcd, act: OutsideAct): boolean {
  const [urn = '', diskId] = act.id.split('/disk/');
  if (act.do === 'approve' || act.do === 'reject') {
    const decide = vcd.tasks.get(uuidIn(urn) ?? '')?.decide;
    decide?.(act.do === 'approve');
    return decide !== undefined;
  }

  const entity = vcd.entities.get(uuidIn(urn) ?? '');
  if (!entity || urnOf(entity) !== urn) return false;
  if (diskId === undefined) return actOn(vcd, entity, act);
  if (entity.kind !== 'vm' || act.do !== 'delete') return false;
  const disk = internalDisksOf(entity).find((candidate) => diskIdOf(candidate) === diskId);
  entity.disks = entity.disks.filter((other) => other !== disk);
  return disk !== undefined;
}

function actOn(vcd: Vcd, entity: Entity, act: OutsideAct): boolean {
  if (act.do === 'delete') {
    vcd.remove(entity);
  } else if (act.do === 'tag') {
    entity.metadata.set(act.key, { type: 'MetadataStringValue', value: act.value });
  } else if (act.do === 'rename') {
    entity.name = act.name;
  } else if (act.do === 'give-away') {
    holderOf(entity).owner = accounts.colleague;
  } else if (act.do === 'busy') {
    const task = openTask(vcd, accounts.colleague, entity, busyWith[entity.kind]);
    vcd.world.after(act.ms, () => closeTask(vcd, task, 'success'));
  } else {
    return entity.kind !== 'disk' && actOnMachines(vcd, entity, act);
  }
  return true;
}

function actOnMachines(vcd: Vcd, target: VApp | Vm, act: OutsideAct): boolean {
  if (act.do === 'attach-disk') {
    if (target.kind === 'vm') attachNewDisk(vcd, target, act.name, act.sizeGb);
    return target.kind === 'vm';
  }
  if (act.do === 'add-disk') {
    if (target.kind === 'vm') addInternalDisk(target, act.sizeGb);
    return target.kind === 'vm';
  }
  if (act.do === 'add-machine') return addMachine(vcd, target.kind === 'vm' ? target.vapp : target, act.name);
  // "Power off" in the portal undeploys.
  if (act.do === 'power-off' && target.kind === 'vapp') undeployAll(vcd, target);
  for (const vm of machinesOf(target)) {
    if (act.do === 'power-on') powerOn(vcd, vm);
    if (act.do === 'power-off') undeploy(vcd, vm);
    if (act.do === 'resize') Object.assign(vm, { cpus: act.cpus, coresPerSocket: 1 });
    if (act.do === 're-register') {
      vm.nics = vm.nics.map((nic, index) => (index === 0 ? { ...nic, address: act.address } : nic));
      vm.vapp.machines = [...vm.vapp.machines.filter((other) => other !== vm), vm];
    }
  }
  return true;
}

function addMachine(vcd: Vcd, vapp: VApp, name: string): boolean {
  const source = templates[0]?.machines[0];
  if (source) powerOn(vcd, makeMachine(vcd, vapp, { ...orderFrom(vcd, source, vapp), name }));
  return source !== undefined;
}

function addInternalDisk(vm: Vm, sizeGb: number): void {
  vm.disks = [...vm.disks, { ...freeSlot(vm.disks, PARAVIRTUAL), sizeMb: sizeGb * 1024 }];
}

function attachNewDisk(vcd: Vcd, vm: Vm, name: string, sizeGb: number): void {
  const { vdc } = vm.vapp;
  const { busType, busSubType } = adapterOf(PARAVIRTUAL);
  const slot = freeSlot(vm.disks, PARAVIRTUAL);
  const disk = vcd.add<Disk>({
    ...vcd.fresh('disk', name),
    vdc,
    owner: accounts.colleague,
    creation: 'done',
    sizeMb: sizeGb * 1024,
    busType,
    busSubType,
    profile: vdc.defaultProfile,
  });
  attach(vm, disk, slot);
}
