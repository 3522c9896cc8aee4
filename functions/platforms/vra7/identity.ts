import * as z from 'zod';
import type { Identity } from '../../lifecycle/ports/access.ts';
import type { Vra7Api } from './api.ts';

const Services = z.object({
  content: z.array(z.object({ serviceId: z.string().nullish(), serviceName: z.string().nullish() })),
});

/** A tenant has only a name. The catalog service gets an id when it registers with the component registry. */
export async function identify(api: Vra7Api): Promise<Identity> {
  const services = await api.get('/component-registry/services/status?limit=200', Services);
  const id = services?.content.find(({ serviceName }) => serviceName === 'catalog-service')?.serviceId;
  return { id: id ? `${id} ${api.tenant.toLowerCase()}` : undefined };
}
