import type { Routes } from '../protocol.ts';
import { east, flavors, images, lan, west, westernFlavors, westernLanId } from '../seed.ts';
import type { Vra } from '../state.ts';
import { addAttachmentRoutes } from './attachments.ts';
import { addBlockDeviceRoutes } from './block-devices.ts';
import { addDeploymentRoutes } from './deployments.ts';
import { addMachineRoutes } from './machines.ts';
import { addOperationRoutes, addSnapshotRoutes } from './operations.ts';
import { iaasPage, selfLink } from './protocol.ts';
import { addTrackerRoutes } from './trackers.ts';
import { allZones } from './zones.ts';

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
  const regions = (entriesIn: (zone: typeof west) => { name: string }[]) =>
    allZones(vra).map((zone) => ({
      externalRegionId: zone.externalRegionId,
      mapping: Object.fromEntries(entriesIn(zone).map((entry) => [entry.name, entry])),
      _links: {},
    }));
  const imageViews = () =>
    images.map((image) => ({ ...image, osFamily: 'LINUX', _links: selfLink(`fabric-images/${image.id}`) }));
  const flavorViews = (zone: typeof west) =>
    (zone === west ? westernFlavors : flavors).map(({ name, cpus, memoryMb }) => ({
      name,
      cpuCount: cpus,
      memoryInMB: memoryMb,
    }));
  const networkIn = (zone: typeof west) => {
    const [id, { name, cidr }] = [zone === west ? westernLanId : lan.id, lan];
    return {
      id,
      name,
      cidr,
      externalRegionId: zone.externalRegionId,
      _links: selfLink(`fabric-networks/${id}`),
    };
  };
  const zoneView = (zone: typeof west) => ({ ...zone, _links: selfLink(`zones/${zone.id}`) });

  app.get('/iaas/api/about', (c) =>
    c.json({
      latestApiVersion: '2021-07-15',
      supportedApis: [{ apiVersion: '2021-07-15', documentationLink: '/iaas/api/swagger/ui' }],
    }),
  );
  app.get('/iaas/api/images', (c) => c.json(iaasPage(vra, c, regions(imageViews))));
  app.get('/iaas/api/flavors', (c) => c.json(iaasPage(vra, c, regions(flavorViews))));
  app.get('/iaas/api/fabric-networks', (c) => c.json(iaasPage(vra, c, allZones(vra).map(networkIn))));
  app.get(`/iaas/api/fabric-networks/${lan.id}`, (c) => c.json(networkIn(east)));
  app.get('/iaas/api/zones', (c) => c.json(iaasPage(vra, c, allZones(vra).map(zoneView))));
  app.get('/iaas/api/tags', (c) =>
    c.json(
      iaasPage(
        vra,
        c,
        allZones(vra).flatMap(({ tags }) => tags),
      ),
    ),
  );
}
