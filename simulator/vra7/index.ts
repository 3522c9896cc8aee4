import { Hono } from 'hono';
import type { Platform } from '../platform.ts';
import type { World } from '../world.ts';
import { addCatalogRoutes } from './catalog.ts';
import { addDay2Routes } from './day2.ts';
import { addIdentityRoutes } from './identity.ts';
import { actFromOutside, inventoryOf } from './outside.ts';
import type { Routes } from './protocol.ts';
import { addRequestRoutes } from './requests.ts';
import { addResourceRoutes } from './resources.ts';
import { accounts, TENANT } from './seed.ts';
import { Vra } from './state.ts';

export function vra7(world: World, installation: string): Platform {
  const vra = new Vra(world, installation);
  const app: Routes = new Hono();
  addIdentityRoutes(app, vra);
  addCatalogRoutes(app, vra);
  addRequestRoutes(app, vra);
  addResourceRoutes(app, vra);
  addDay2Routes(app, vra);

  return {
    name: 'vra7',
    endpoint: { platform: 'vra7', tenant: TENANT, placement: 'Sandbox' },
    credentials: accounts.tenure,
    answer: (request) => app.fetch(request),
    inventory: () => inventoryOf(vra),
    awaitingApproval: () => [...vra.requests.values()].filter(({ decide }) => decide).map(({ id }) => id),
    outside: (act) => actFromOutside(vra, act),
  };
}
