// Power, size and snapshots of a machine.
import * as z from 'zod';
import {
  canHotAdd,
  deleteSnapshot,
  rebootGuest,
  resize,
  restart,
  revertToSnapshot,
  shutDownGuest,
  takeSnapshot,
} from '../hardware.ts';
import { parsedBody, refuse, type Routes } from '../protocol.ts';
import type { Failure, Machine } from '../records.ts';
import type { Vra } from '../state.ts';
import { doing } from '../work.ts';
import { find, machineWith } from './lookup.ts';
import { flavorNamed } from './new-machine.ts';
import { countParameter } from './protocol.ts';
import { startMachineTask } from './trackers.ts';
import { snapshotView } from './views.ts';

const base = '/iaas/api/machines/:id';

interface PowerOperation {
  from: Machine['power'][];
  /** Unset for one that ends where it began. */
  to?: Machine['power'];
  perform?: (vra: Vra, machine: Machine) => Failure;
}

const powerOperations: Record<string, PowerOperation> = {
  'power-on': { from: ['OFF', 'SUSPEND'], to: 'ON' },
  'power-off': { from: ['ON', 'SUSPEND'], to: 'OFF' },
  suspend: { from: ['ON'], to: 'SUSPEND' },
  shutdown: { from: ['ON'], to: 'OFF', perform: shutDownGuest },
  reboot: { from: ['ON'], perform: rebootGuest },
  restart: { from: ['ON'], perform: restart },
  reset: { from: ['ON'], perform: restart },
};

function changePower(vra: Vra, machine: Machine, { from, to, perform }: PowerOperation): Failure {
  if (machine.power === to && !vra.switches.iaasRepeatedPowerFails) return undefined;
  if (!from.includes(machine.power))
    return `The operation cannot be performed in the current state (${machine.power}).`;
  if (perform) return perform(vra, machine);
  if (to) vra.setPower(machine, to);
  return undefined;
}

export function addOperationRoutes(app: Routes, vra: Vra): void {
  for (const [name, operation] of Object.entries(powerOperations)) {
    app.post(`${base}/operations/${name}`, (c) => {
      const machine = machineWith(vra, c.req.param('id'));
      return c.json(
        startMachineTask(vra, machine, name, () => changePower(vra, machine, operation)),
        202,
      );
    });
  }

  app.post(`${base}/operations/resize`, (c) => {
    const machine = machineWith(vra, c.req.param('id'));
    const { name, rebootMachine } = c.req.query();
    const [cpus, memoryMb, cores] = ['cpuCount', 'memoryInMB', 'coreCount'].map((key) =>
      countParameter(c, key),
    );
    if ((name ?? cpus ?? memoryMb ?? cores) === undefined) refuse(400, 'A flavor or a size is required.');
    const flavor = name === undefined ? undefined : flavorNamed(name, machine.externalRegionId);
    const restarts = rebootMachine !== 'false';
    const tracker = startMachineTask(vra, machine, 'resize-machine', () => {
      const size = flavor ?? { cpus: cpus ?? machine.cpus, memoryMb: memoryMb ?? machine.memoryMb };
      if (machine.power === 'SUSPEND') return 'A suspended machine cannot be resized.';
      if (machine.power === 'ON' && !restarts && !canHotAdd(vra, machine, size))
        return 'The machine cannot be given this size while it is running.';
      resize(vra, machine, size, restarts);
      machine.cores = cores;
      return undefined;
    });
    return c.json(tracker, 202);
  });
}

const NewSnapshot = z.object({
  name: z.string().default('Snapshot'),
  description: z.string().optional(),
  snapshotMemory: z.boolean().default(false),
});

export function addSnapshotRoutes(app: Routes, vra: Vra): void {
  const snapshotOf = ({ snapshots }: Machine, wanted: string) =>
    snapshots.find(({ id }) => id === wanted) ?? refuse(404, 'Snapshot not found.');

  app.post(`${base}/operations/snapshots`, async (c) => {
    const { snapshotMemory: withMemory, ...names } = await parsedBody(c, NewSnapshot);
    const machine = machineWith(vra, c.req.param('id'));
    const perform = doing(() => takeSnapshot(vra, machine, { ...names, withMemory }));
    return c.json(startMachineTask(vra, machine, 'create-snapshot', perform), 202);
  });

  app.get(`${base}/snapshots`, (c) => {
    const machine = machineWith(vra, c.req.param('id'));
    return c.json(vra.world.shuffled(machine.snapshots).map((snapshot) => snapshotView(machine, snapshot)));
  });

  app.get(`${base}/snapshots/:snapshotId`, (c) => {
    const machine = machineWith(vra, c.req.param('id'));
    return c.json(snapshotView(machine, snapshotOf(machine, c.req.param('snapshotId'))));
  });

  app.post(`${base}/operations/revert/:snapshotId`, (c) => {
    if (!c.req.query('apiVersion')) refuse(400, 'apiVersion is required.');
    const machine = machineWith(vra, c.req.param('id'));
    const { id } = snapshotOf(machine, c.req.param('snapshotId'));
    return c.json(
      startMachineTask(vra, machine, 'revert-snapshot', () => revertToSnapshot(vra, machine, id)),
      202,
    );
  });

  app.delete(`${base}/snapshots/:snapshotId`, (c) => {
    const { id, snapshotId } = c.req.param();
    const machine = find(vra, vra.machines, id);
    if (!machine?.snapshots.some((snapshot) => snapshot.id === snapshotId)) return c.body(null, 204);
    const perform = doing(() => deleteSnapshot(machine, snapshotId));
    return c.json(startMachineTask(vra, machine, 'delete-snapshot', perform), 202);
  });
}
