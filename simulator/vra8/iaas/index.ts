import type { Routes } from '../protocol.ts';
import { externalRegionId, flavors, images, lan } from '../seed.ts';
import type { Vra } from '../state.ts';
import { addAttachmentRoutes } from './attachments.ts';
import { addBlockDeviceRoutes } from './block-devices.ts';
import { addDeploymentRoutes } from './deployments.ts';
import { addMachineRoutes } from './machines.ts';
import { addOperationRoutes, addSnapshotRoutes } from './operations.ts';
import { iaasPage, selfLink } from './protocol.ts';
import { addTrackerRoutes } from './trackers.ts';

export function addIaasRoutes(app: Routes, vra: Vra): void {
  addFabricRoutes(app, vra);
  addDeploymentRoutes(app, vra);
  addMachineRoutes(app, vra);
  addOperationRoutes(app, vra);
  addSnapshotRoutes(app, vra);
  addAttachmentRoutes(app, vra);
  addBlockDeviceRoutes(app, vra);
  addTrackerRoutes(app, vra);
}

/** What machines can be made of. */
function addFabricRoutes(app: Routes, vra: Vra): void {
  /** Images and flavors come as one mapping by name for each region. */
  const regions = (entries: { name: string }[]) => [
    {
      externalRegionId,
      mapping: Object.fromEntries(entries.map((entry) => [entry.name, entry])),
      _links: {},
    },
  ];
  const imageViews = images.map((image) => ({
    ...image,
    osFamily: 'LINUX',
    _links: selfLink(`fabric-images/${image.id}`),
  }));
  const flavorViews = flavors.map(({ name, cpus, memoryMb }) => ({
    name,
    cpuCount: cpus,
    memoryInMB: memoryMb,
  }));
  const { id, name, cidr } = lan;
  const network = { id, name, cidr, externalRegionId, _links: selfLink(`fabric-networks/${id}`) };

  app.get('/iaas/api/about', (c) =>
    c.json({
      latestApiVersion: '2021-07-15',
      supportedApis: [{ apiVersion: '2021-07-15', documentationLink: '/iaas/api/swagger/ui' }],
    }),
  );
  app.get('/iaas/api/images', (c) => c.json(iaasPage(vra, c, regions(imageViews))));
  app.get('/iaas/api/flavors', (c) => c.json(iaasPage(vra, c, regions(flavorViews))));
  app.get('/iaas/api/fabric-networks', (c) => c.json(iaasPage(vra, c, [network])));
  app.get(`/iaas/api/fabric-networks/${id}`, (c) => c.json(network));
}
