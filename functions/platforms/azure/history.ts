// A group's history, in which a module has a record just as its deployment has.
import * as z from 'zod';
import { isAfter } from '../../rules/time.ts';
import type { ArmApi } from './api.ts';
import { typeOf, types } from './ids.ts';
import { RESOURCES_VERSION } from './versions.ts';
import { writesOf } from './walk.ts';
import { Deployment, Id, optional, Word } from './wire.ts';

const Listed = z.object({
  id: optional(Id),
  name: Word,
  tags: Deployment.shape.tags,
  properties: Deployment.shape.properties
    .pick({ correlationId: true, timestamp: true, outputResources: true })
    .catch({}),
});
type Listed = z.infer<typeof Listed>;

/** The records, each with the ids of all that comes with it: what it wrote, and its modules. */
export async function historyOf(api: ArmApi, group: string) {
  const records = await api.list(`${group}/providers/${types.deployment}`, RESOURCES_VERSION, Listed);
  if (!records) return undefined;
  return Promise.all(
    records.map(async (record) => ({ ...record, parts: await partsOf(api, record, records) })),
  );
}

/** A history can have 800 records, so operations are read only for one that has no list of what it wrote. */
async function partsOf(api: ArmApi, { id, properties }: Listed, records: Listed[]): Promise<string[]> {
  const { correlationId, timestamp = '', outputResources } = properties;
  // Terraform gives one correlation id to all that a run deploys, so that alone does not make a module.
  const kin = records.filter((other) => correlationId && other.properties.correlationId === correlationId);
  if (!outputResources) {
    const writes = id ? await writesOf(api, id) : undefined;
    return (writes ?? [])
      .map((write) => write.id)
      .filter((target) => typeOf(target) !== types.deployment || kin.some((other) => other.id === target));
  }
  const written = new Set(outputResources.map((made) => made.id));
  const modules = kin.filter(
    ({ properties: inner }) =>
      isAfter(timestamp, inner.timestamp ?? '') &&
      inner.outputResources?.every((made) => written.has(made.id)),
  );
  return [...written, ...modules.flatMap((module) => module.id ?? [])];
}
