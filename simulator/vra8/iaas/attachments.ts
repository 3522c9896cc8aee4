// The disks of a machine: listing, attaching and detaching.
import * as z from 'zod';
import { parsedBody, refuse, type Routes } from '../protocol.ts';
import type { Failure, Machine } from '../records.ts';
import type { Vra } from '../state.ts';
import { diskWith, find, machineWith } from './lookup.ts';
import { iaasPage } from './protocol.ts';
import { startMachineTask } from './trackers.ts';
import { driveViews } from './views.ts';

const Slot = z.object({
  scsiController: z
    .string()
    .regex(/^SCSI_Controller_[0-3]$/)
    .optional(),
  unitNumber: z.string().regex(/^\d+$/).optional(),
});

export const Attachment = Slot.extend({
  blockDeviceId: z.string(),
  diskAttachmentProperties: Slot.optional(),
});

export function attachDisk(vra: Vra, machine: Machine, attachment: z.infer<typeof Attachment>): Failure {
  const disk = vra.disks.get(attachment.blockDeviceId);
  if (disk?.provisioningStatus !== 'READY') return 'The block device is not available.';
  if (disk.machineId) return 'The block device is already attached to a machine.';
  if (disk.externalRegionId !== machine.externalRegionId) return 'The block device is in another region.';
  const { scsiController = 'SCSI_Controller_0', unitNumber } =
    attachment.diskAttachmentProperties ?? attachment;
  if (
    vra
      .disksOf(machine)
      .some(({ slot }) => slot?.scsiController === scsiController && slot.unitNumber === unitNumber)
  )
    return 'Another disk is attached at that controller and unit number.';
  vra.attach(machine, disk, unitNumber === undefined ? undefined : { scsiController, unitNumber });
  return undefined;
}

export function addAttachmentRoutes(app: Routes, vra: Vra): void {
  const base = '/iaas/api/machines/:id/disks';

  app.get(base, (c) => c.json(iaasPage(vra, c, driveViews(vra, machineWith(vra, c.req.param('id'))))));

  app.get(`${base}/:diskId`, (c) => {
    const drives = driveViews(vra, machineWith(vra, c.req.param('id')));
    return c.json(drives.find(({ id }) => id === c.req.param('diskId')) ?? refuse(404, 'Disk not found.'));
  });

  app.post(base, async (c) => {
    const attachment = await parsedBody(c, Attachment);
    const machine = machineWith(vra, c.req.param('id'));
    const disk = diskWith(vra, attachment.blockDeviceId);
    if (disk.machineId) refuse(400, 'The block device is already attached to a machine.');
    if (disk.projectId !== machine.projectId) refuse(400, 'The block device belongs to another project.');
    // The one IaaS task that is accepted with 200.
    return c.json(startMachineTask(vra, machine, 'attach-disk', () => attachDisk(vra, machine, attachment)));
  });

  app.delete(`${base}/:diskId`, (c) => {
    const { id, diskId } = c.req.param();
    const machine = find(vra, vra.machines, id);
    if (!machine || ![...machine.diskIds, machine.cdDriveId].includes(diskId)) return c.body(null, 204);
    const tracker = startMachineTask(vra, machine, 'detach-disk', () => {
      const disk = vra.disks.get(diskId);
      if (diskId === machine.cdDriveId || disk?.origin === 'boot')
        return 'A boot disk or CD drive cannot be detached.';
      if (disk?.machineId !== id) return 'The disk is not attached to this machine.';
      vra.detach(disk);
      return undefined;
    });
    return c.json(tracker, 202);
  });
}
