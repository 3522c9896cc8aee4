import * as z from 'zod';
import type { Identity } from '../../lifecycle/ports/access.ts';
import { unlessRefused, type Vra8Api } from './api.ts';

const Projects = z.object({ content: z.array(z.object({ orgId: z.string().nullish() })).nullish() });

/** Every project names its organization, whose id is drawn when it is made. */
export async function identify(api: Vra8Api): Promise<Identity> {
  const projects = await api
    .get('/iaas/api/projects', Projects, { $top: 1 })
    .catch(async (error: unknown) => {
      unlessRefused(error);
      return api.get('/project-service/api/projects', Projects, { size: 1 }).catch(unlessRefused);
    });
  return { id: projects?.content?.[0]?.orgId ?? undefined };
}
