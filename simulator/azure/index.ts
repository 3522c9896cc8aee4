import type { Platform } from '../platform.ts';
import type { World } from '../world.ts';

export const azure: (world: World) => Platform = () => ({
  name: 'azure',
  endpoint: { platform: 'azure', tenant: 'acme', subscription: 'acme', placement: 'Sandbox' },
  credentials: {},
  answer: () => new Response(null, { status: 404 }),
  inventory: () => [],
  outside: () => false,
});
