// The XML API knows one snapshot for a machine, and a vApp's is that of its machines. From 39.0, /cloudapi has several.
import * as z from 'zod';
import { vappOrVmAt, vmAt } from './access.ts';
import { machinesOf, type Snapshot, type VApp, type Vm } from './entities.ts';
import { hardwareOf } from './hardware.ts';
import { hrefOf, section, timestamp, urnOf, uuidIn } from './links.ts';
import { answerPage, bodyOf, type Call, needVersion, originOf, type Routes } from './protocol.ts';
import { badRequest, noAccess } from './refusal.ts';
import { powerOn, stop } from './running.ts';
import { diskIdOf } from './slots.ts';
import type { Vcd } from './state.ts';
import { accepted } from './tasks.ts';
import { refuseUnlessReady, startTask, type Step } from './work.ts';
import { element, type Xml } from './xml.ts';

const SINCE = 39;
const NewSnapshot = z.object({ name: z.string().min(1), memory: z.boolean().default(false) });

export const hasSeveralSnapshots = (vcd: Vcd) =>
  vcd.switches.versions.some((version) => Number(version) >= SINCE);

function planSnapshot(vcd: Vcd, vm: Vm, name: string, withMemory: boolean, keepsOthers: boolean): Step {
  if (vm.disks.some(({ independent }) => independent))
    badRequest('A snapshot cannot be taken of a VM that has an independent disk attached.');
  return () => {
    const { now: createdAt } = vcd.world;
    const taken = { name, createdAt, poweredOn: withMemory && vm.power === 'on', hardware: hardwareOf(vm) };
    vm.snapshot = { kind: 'vmSnapshot', uuid: vcd.world.uuid(), ...taken };
    vm.snapshots = [...(keepsOthers ? vm.snapshots : []), vm.snapshot];
  };
}

function revert(vcd: Vcd, vm: Vm, snapshot = vm.snapshot): void {
  if (!snapshot) return;
  const { hardware, poweredOn } = snapshot;
  // Independent disks are no part of a snapshot. They stay, unless a disk that comes back needs the slot.
  const ids = hardware.disks.map(diskIdOf);
  for (const disk of vm.disks)
    if (disk.independent && ids.includes(diskIdOf(disk))) vcd.detach(disk.independent);
  Object.assign(vm, hardware, {
    snapshot,
    disks: [...hardware.disks, ...vm.disks.filter(({ independent }) => independent)],
  });
  (poweredOn ? powerOn : stop)(vcd, vm);
}

function remove(vm: Vm, going: Snapshot[]): void {
  vm.snapshots = vm.snapshots.filter((snapshot) => !going.includes(snapshot));
  if (vm.snapshot && going.includes(vm.snapshot)) vm.snapshot = vm.snapshots.at(-1);
}

/** Taking one and removing one both take all that the machine had. */
export function addSnapshotRoutes(app: Routes, vcd: Vcd): void {
  app.post('/api/vApp/:id/action/createSnapshot', async (c) => {
    const body = await bodyOf(c, 'createSnapshotParams', 'CreateSnapshotParams');
    const [name, withMemory] = [body.text('@name') ?? 'snapshot', body.flag('@memory') ?? true];
    const target = vappOrVmAt(c);
    refuseUnlessReady(vcd, target);
    const steps = machinesOf(target).map((vm) => planSnapshot(vcd, vm, name, withMemory, false));
    return accepted(c, target, { operation: 'vappCreateSnapshot', steps });
  });

  const actions = [
    ['revertToCurrentSnapshot', 'vappRevertToCurrentSnapshot', (vm: Vm) => revert(vcd, vm)],
    ['removeAllSnapshots', 'vappRemoveAllSnapshots', (vm: Vm) => remove(vm, vm.snapshots)],
  ] as const;
  for (const [action, operation, act] of actions) {
    app.post(`/api/vApp/:id/action/${action}`, (c) => {
      const target = vappOrVmAt(c);
      refuseUnlessReady(vcd, target);
      const machines = machinesOf(target).filter(({ snapshot }) => snapshot);
      if (machines.length === 0) badRequest(`"${target.name}" has no snapshot.`);
      return accepted(c, target, { operation, steps: machines.map((vm) => () => act(vm)) });
    });
  }
  addRoutesForSeveral(app, vcd);
}

function addRoutesForSeveral(app: Routes, vcd: Vcd): void {
  const list = '/cloudapi/1.0.0/vm/:urn/snapshots';
  function machineAt(c: Call): Vm {
    needVersion(c, SINCE);
    return vmAt(c, `/api/vApp/vm-${uuidIn(c.req.param('urn') ?? '') ?? ''}`);
  }
  const snapshotAt = (c: Call, { snapshots }: Vm) =>
    snapshots.find((snapshot) => urnOf(snapshot) === c.req.param('id')) ?? noAccess('snapshot');

  /** The answer has no body, and names its task in a header. */
  function start(c: Call, operation: string, plan: (vm: Vm) => Step): Response {
    const vm = machineAt(c);
    refuseUnlessReady(vcd, vm);
    const task = startTask(vcd, c.var.user, vm, { operation, steps: [plan(vm)] });
    return c.body(null, 202, { location: originOf(c) + hrefOf(task).path });
  }

  app.get(list, (c) => {
    const vm = machineAt(c);
    return answerPage(
      c,
      vm.snapshots.map((snapshot) => ({
        id: urnOf(snapshot),
        name: snapshot.name,
        isCurrent: snapshot === vm.snapshot,
        dateCreated: timestamp(snapshot.createdAt),
        memory: snapshot.poweredOn,
        quiesce: false,
        vappSnapshotId: null,
        vm: { name: vm.name, id: urnOf(vm) },
      })),
    );
  });
  app.post(list, async (c) => {
    const isJson = c.req.header('content-type')?.startsWith('application/json');
    const body = NewSnapshot.safeParse(isJson && (await c.req.json().catch(() => undefined))).data;
    const { name, memory } = body ?? badRequest('The body is not a VmSnapshot.');
    return start(c, 'vappCreateSnapshot', (vm) => {
      if (vm.snapshots.length >= vcd.switches.snapshotLimit)
        badRequest(`"${vm.name}" has the maximum number of snapshots.`);
      return planSnapshot(vcd, vm, name, memory, true);
    });
  });
  app.post(`${list}/:id/revert`, (c) =>
    start(c, 'vappRevertToSnapshot', (vm) => revert.bind(undefined, vcd, vm, snapshotAt(c, vm))),
  );
  app.delete(`${list}/:id`, (c) =>
    start(c, 'vappRemoveSnapshot', (vm) => remove.bind(undefined, vm, [snapshotAt(c, vm)])),
  );
}

export function snapshotView(target: VApp | Vm): Xml {
  const snapshots = machinesOf(target).flatMap(({ snapshot }) => snapshot ?? []);
  const sizeMb = snapshots
    .flatMap(({ hardware }) => hardware.disks)
    .reduce((sum, disk) => sum + disk.sizeMb, 0);
  return section(
    'SnapshotSection',
    target,
    snapshots.length > 0 &&
      element('Snapshot', {
        created: timestamp(Math.max(...snapshots.map(({ createdAt }) => createdAt))),
        poweredOn: snapshots.some(({ poweredOn }) => poweredOn),
        size: sizeMb * 2 ** 20,
      }),
  );
}
