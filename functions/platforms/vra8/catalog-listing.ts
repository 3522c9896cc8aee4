import pLimit from 'p-limit';
import type { CatalogEntry } from '../../../model/api.ts';
import { Refusal } from '../../../model/problem.ts';
import { type InputSchema, summariseInputs } from '../../rules/input-schema.ts';
import { READS_AT_A_TIME, type Vra8Api } from './api.ts';
import { listFlavors, listImages, listNetworks } from './iaas/fabric.ts';
import { regionsOf } from './iaas/zones.ts';
import { blueprintSchemaOf, listBlueprints } from './templated/blueprint.ts';
import { itemSchemaOf, listCatalog } from './templated/catalog.ts';

/** An account that may only use the catalog is refused the rest, which is then simply not on offer to it. */
export function orNone(error: unknown): never[] {
  if (error instanceof Refusal && error.problem.code === 'platform-refused') return [];
  throw error;
}

export async function listEverything(api: Vra8Api, projectId: string): Promise<CatalogEntry[]> {
  const withInputs = (
    kind: CatalogEntry['kind'],
    sources: { id: string; name: string; description?: string }[],
    schemaOf: (api: Vra8Api, id: string) => Promise<InputSchema>,
  ) =>
    pLimit(READS_AT_A_TIME).map(sources, async ({ id, name, description }) => ({
      kind,
      name,
      description,
      inputs: summariseInputs(await schemaOf(api, id)),
    }));

  const regions = await regionsOf(api, projectId);
  return [
    ...(await withInputs('catalog', await listCatalog(api, projectId), itemSchemaOf)),
    ...(await withInputs('blueprint', await listBlueprints(api, projectId).catch(orNone), blueprintSchemaOf)),
    ...(await listImages(api, regions).catch(orNone)).map(({ name }) => ({ kind: 'image' as const, name })),
    ...(await listFlavors(api, regions).catch(orNone)).map(({ name, cpus, memoryMb }) => ({
      kind: 'size' as const,
      name,
      description: cpus && memoryMb ? `${cpus} CPU, ${memoryMb} MB` : undefined,
    })),
    ...(await listNetworks(api, regions).catch(orNone)).map(({ name }) => ({
      kind: 'network' as const,
      name,
    })),
  ];
}
