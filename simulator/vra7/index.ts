import type { Platform } from '../platform.ts';
import type { World } from '../world.ts';

export const vra7: (world: World) => Platform = () => ({
  name: 'vra7',
  endpoint: { platform: 'vra7', tenant: 'acme', placement: 'Sandbox' },
  credentials: {},
  answer: () => new Response(null, { status: 404 }),
  inventory: () => [],
  outside: () => false,
});
