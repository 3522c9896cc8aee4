import { Hono } from 'hono';
import type { Platform } from '../platform.ts';
import type { World } from '../world.ts';
import { addAuthentication } from './auth.ts';
import { addBlueprintRequestRoutes } from './blueprint-requests.ts';
import { addBlueprintRoutes } from './blueprints.ts';
import { addCatalogRoutes } from './catalog.ts';
import { addDay2Routes } from './day2.ts';
import { addDeploymentRoutes } from './deployments.ts';
import { addIaasRoutes } from './iaas/index.ts';
import { actFromOutside, inventoryOf } from './outside.ts';
import { addProjectRoutes } from './projects.ts';
import type { Routes } from './protocol.ts';
import { addRequestRoutes } from './requests.ts';
import { accounts } from './seed.ts';
import { Vra } from './state.ts';

export function vra8(world: World, installation: string): Platform {
  const vra = new Vra(world, installation);
  const app: Routes = new Hono();
  addAuthentication(app, vra);
  addProjectRoutes(app, vra);
  addCatalogRoutes(app, vra);
  addDeploymentRoutes(app, vra);
  addRequestRoutes(app, vra);
  addDay2Routes(app, vra);
  addBlueprintRoutes(app, vra);
  addBlueprintRequestRoutes(app, vra);
  addIaasRoutes(app, vra);

  return {
    name: 'vra8',
    endpoint: { platform: 'vra8', placement: 'Sandbox' },
    credentials: accounts.tenure,
    answer: (request) => app.fetch(request),
    inventory: () => inventoryOf(vra),
    awaitingApproval: () => [...vra.requests.values()].filter(({ decide }) => decide).map(({ id }) => id),
    outside: (act) => actFromOutside(vra, act),
  };
}
