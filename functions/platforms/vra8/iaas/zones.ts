// A project's cloud zones. They bound what a name can mean, and their tags are how anything is placed.
import * as z from 'zod';
import { path } from '../../http.ts';
import { unlessRefused, type Vra8Api } from '../api.ts';
import { type Constraint, expressionOf, Tag } from './constraints.ts';
import type { IaasObject } from './wire.ts';

const Project = z.object({ zones: z.array(z.object({ zoneId: z.string().optional() })).default([]) });
const Zone = z.object({
  id: z.string(),
  externalRegionId: z.string().optional(),
  cloudAccountId: z.string().optional(),
  tags: z.array(Tag).default([]),
});
type Zone = z.infer<typeof Zone>;

/** Empty if the account may not read them. */
async function zonesOf(api: Vra8Api, projectId: string, least = 1): Promise<Zone[]> {
  const project = await api.get(path`/iaas/api/projects/${projectId}`, Project).catch(unlessRefused);
  const ids = project?.zones.map(({ zoneId }) => zoneId) ?? [];
  const zones = ids.length < least ? [] : await api.list('/iaas/api/zones', Zone).catch(unlessRefused);
  return zones?.filter(({ id }) => ids.includes(id)) ?? [];
}

/** Empty if they are not known, which rules out no region. */
export async function regionsOf(api: Vra8Api, projectId: string): Promise<string[]> {
  const regions = (await zonesOf(api, projectId)).map(({ externalRegionId }) => externalRegionId);
  return regions.every((region) => region !== undefined) ? regions : [];
}

/**
 * A new disk cannot name a machine or a zone. It can only ask for the tags that set its machine's zones apart.
 * They are soft, since a site's storage need not carry them, so where the disk lands is read back.
 */
export async function constraintsToFollow(
  api: Vra8Api,
  projectId: string,
  { externalRegionId, cloudAccountIds }: z.infer<typeof IaasObject>,
): Promise<Constraint[]> {
  const zones = await zonesOf(api, projectId, 2);
  const isNear = (zone: Zone) =>
    zone.externalRegionId === externalRegionId &&
    (!zone.cloudAccountId || (cloudAccountIds?.includes(zone.cloudAccountId) ?? true));
  const tagsOf = (some: Zone[]) => new Set(some.flatMap(({ tags }) => tags.map(expressionOf)));
  const elsewhere = tagsOf(zones.filter((zone) => !isNear(zone)));
  return [...tagsOf(zones.every(isNear) ? [] : zones.filter(isNear))]
    .filter((expression) => !elsewhere.has(expression))
    .map((expression) => ({ expression, mandatory: false }));
}
