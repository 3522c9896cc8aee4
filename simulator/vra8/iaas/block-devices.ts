import type { Context } from 'hono';
import * as z from 'zod';
import { growDisk } from '../hardware.ts';
import { parsedBody, refuse, type Routes } from '../protocol.ts';
import type { Disk, Failure } from '../records.ts';
import type { Vra } from '../state.ts';
import { destinationOf, diskWith, find, searchable } from './lookup.ts';
import { countParameter, iaasPage, NewResource } from './protocol.ts';
import { idleTracker, startTask } from './trackers.ts';
import { diskView } from './views.ts';
import { Constraints, regionFor } from './zones.ts';

const NewDisk = NewResource.extend({
  constraints: Constraints,
  capacityInGB: z.int().min(1),
  persistent: z.boolean().default(false),
});

export function addBlockDeviceRoutes(app: Routes, vra: Vra): void {
  const base = '/iaas/api/block-devices';

  app.post(base, async (c) => {
    const { capacityInGB, constraints, ...order } = await parsedBody(c, NewDisk);
    const deployment = destinationOf(vra, order);
    const disk = vra.addDisk({
      ...order,
      externalRegionId: regionFor(vra, order.projectId, constraints),
      origin: 'iaas',
      sizeGb: capacityInGB,
      owner: c.var.user,
      component: deployment && order.name,
      provisioningStatus: 'PROVISIONING',
    });
    const tracker = startTask(vra, {
      kind: 'create-disk',
      subject: disk,
      resources: [`block-devices/${disk.id}`],
      perform() {
        disk.provisioningStatus = 'READY';
        return vra.disks.has(disk.id)
          ? undefined
          : 'The block device was deleted while it was being created.';
      },
      abandon: () => vra.removeDisk(disk),
    });
    return c.json(tracker, 202);
  });

  app.get(base, (c) =>
    c.json(
      iaasPage(
        vra,
        c,
        searchable(vra, vra.disks).map((disk) => diskView(vra, disk)),
      ),
    ),
  );

  app.get(`${base}/:id`, (c) => c.json(diskView(vra, diskWith(vra, c.req.param('id')))));

  app.post(`${base}/:id`, (c) => {
    const disk = diskWith(vra, c.req.param('id'));
    const sizeGb = countParameter(c, 'capacityInGB') ?? refuse(400, 'capacityInGB is required.');
    if (sizeGb === disk.sizeGb) return c.body(null, 204);
    const perform = () => growDisk(vra.disks.get(disk.id), sizeGb);
    const resources = [`block-devices/${disk.id}`];
    return c.json(startTask(vra, { kind: 'resize-disk', subject: disk, resources, perform }), 202);
  });

  app.delete(`${base}/:id`, (c) => {
    const disk = find(vra, vra.disks, c.req.param('id'));
    if (!disk) return c.body(null, 204);
    const isForced = c.req.query('forceDelete') === 'true';
    const obstacle = () => obstacleToDeleting(disk, c.req.query('purge') === 'true');
    const refusal = obstacle();
    if (refusal && !isForced) return refuseDeletion(vra, c, refusal);

    function perform(): Failure {
      const failure = obstacle();
      if (!disk || (failure && !isForced)) return failure;
      vra.removeDisk(disk);
      if (failure) vra.forgottenDisks.set(disk.id, disk);
      return undefined;
    }
    return c.json(startTask(vra, { kind: 'delete-disk', subject: disk, perform }), 202);
  });
}

function obstacleToDeleting({ machineId, persistent }: Disk, purge: boolean): Failure {
  if (machineId) return 'An attached block device cannot be deleted.';
  return persistent && !purge ? 'A persistent block device is deleted only with purge=true.' : undefined;
}

function refuseDeletion(vra: Vra, c: Context, reason: string): Response {
  const { diskDeleteRefusal } = vra.switches;
  if (diskDeleteRefusal === 400) refuse(400, reason);
  return c.json(
    idleTracker(vra, 'delete-disk', diskDeleteRefusal === 'failed-tracker' ? reason : undefined),
    202,
  );
}
