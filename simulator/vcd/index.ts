import { Hono } from 'hono';
import type { Platform } from '../platform.ts';
import type { World } from '../world.ts';
import { addAuthentication } from './auth.ts';
import { addComposeRoutes } from './compose.ts';
import { addDiskRoutes } from './disks.ts';
import { addMetadataRoutes } from './metadata.ts';
import { addOrganizationRoutes } from './organization.ts';
import { actFromOutside, inventoryOf } from './outside.ts';
import { addPolicyRoutes } from './policies.ts';
import { addPowerRoutes } from './power.ts';
import { addPropertyRoutes } from './properties.ts';
import { addStartupRoutes } from './startup.ts';
import { addProtocol, type Routes } from './protocol.ts';
import { addReconfigureRoutes } from './reconfigure.ts';
import { addQueryRoutes } from './records.ts';
import { addRemovalRoutes } from './removal.ts';
import { accounts, org, sandbox } from './seed.ts';
import { addSnapshotRoutes } from './snapshots.ts';
import { Vcd } from './state.ts';
import { addTaskRoutes } from './tasks.ts';
import { addVAppRoutes } from './vapps.ts';

export function vcd(world: World, installation: string): Platform {
  const cloud = new Vcd(world, installation);
  // Section addresses occur with and without a final slash.
  const app: Routes = new Hono({ strict: false });
  addProtocol(app, cloud);
  addAuthentication(app, cloud);
  addOrganizationRoutes(app);
  addPolicyRoutes(app);
  addQueryRoutes(app, cloud);
  addTaskRoutes(app);
  addComposeRoutes(app, cloud);
  addVAppRoutes(app, cloud);
  addPropertyRoutes(app);
  addStartupRoutes(app);
  addPowerRoutes(app, cloud);
  addReconfigureRoutes(app, cloud);
  addSnapshotRoutes(app, cloud);
  addDiskRoutes(app, cloud);
  addMetadataRoutes(app, cloud);
  addRemovalRoutes(app, cloud);

  return {
    name: 'vcd',
    endpoint: { platform: 'vcd', org: org.name, placement: sandbox.name },
    credentials: { username: accounts.tenure.name, password: accounts.tenure.password },
    answer: (request) => app.fetch(request),
    inventory: () => inventoryOf(cloud),
    awaitingApproval: () =>
      [...cloud.tasks].filter(([, { decide }]) => decide).map(([uuid]) => `urn:vcloud:task:${uuid}`),
    outside: (act) => actFromOutside(cloud, act),
  };
}
