import * as z from 'zod';
import { parsedBody, refuse, type Routes } from '../protocol.ts';
import type { Vra } from '../state.ts';
import { doing } from '../work.ts';
import { find, machineWith, searchable } from './lookup.ts';
import { BootConfig, NewMachine, startMachineCreation } from './new-machine.ts';
import { CustomProperties, iaasPage, Tags } from './protocol.ts';
import { answerToDeletingNothing, startTask } from './trackers.ts';
import { machineView, nicView } from './views.ts';

const MachineChanges = z.object({
  description: z.string().optional(),
  // Tags that are left out are removed.
  tags: Tags.default([]),
  customProperties: CustomProperties.optional(),
  bootConfig: BootConfig.optional(),
});

export function addMachineRoutes(app: Routes, vra: Vra): void {
  const base = '/iaas/api/machines';

  app.post(base, async (c) =>
    c.json(startMachineCreation(vra, await parsedBody(c, NewMachine), c.var.user), 202),
  );

  app.get(base, (c) =>
    c.json(
      iaasPage(
        vra,
        c,
        searchable(vra, vra.machines).map((machine) => machineView(vra, machine)),
      ),
    ),
  );

  app.get(`${base}/:id`, (c) => c.json(machineView(vra, machineWith(vra, c.req.param('id')))));

  app.get(`${base}/:id/network-interfaces/:nicId`, (c) => {
    const machine = machineWith(vra, c.req.param('id'));
    const nic =
      machine.nics.find(({ id }) => id === c.req.param('nicId')) ??
      refuse(404, 'Network interface not found.');
    return c.json(nicView(vra, machine, nic));
  });

  app.patch(`${base}/:id`, async (c) => {
    const { customProperties, ...changes } = await parsedBody(c, MachineChanges);
    const machine = machineWith(vra, c.req.param('id'));
    Object.assign(machine, changes, {
      customProperties: { ...machine.customProperties, ...customProperties },
    });
    return c.json(machineView(vra, machine));
  });

  app.delete(`${base}/:id`, (c) => {
    const machine = find(vra, vra.machines, c.req.param('id'));
    if (!machine) return answerToDeletingNothing(vra, c, 'Machine');
    const { provisioningStatus } = machine;
    machine.provisioningStatus = 'SUSPEND';
    const tracker = startTask(vra, {
      kind: 'delete-machine',
      subject: machine,
      perform: doing(() => vra.removeMachine(machine)),
      abandon: () => Object.assign(machine, { provisioningStatus }),
    });
    return c.json(tracker, 202);
  });
}
