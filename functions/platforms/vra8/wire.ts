// The parts of vRA's answers that the adapter reads. Statuses are plain text: new ones do appear.
import * as z from 'zod';
import { Inputs } from '../../../model/fields.ts';
import type { Power } from '../../../model/observation.ts';
import { InputSchema } from '../../rules/input-schema.ts';

/** In these a null is a user's value. */
const freeForm = ['inputs', 'outputs', 'schema'];

/** A field that is null is read as one that was left out. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (typeof value !== 'object' || value === null) return value;
  const present = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(
    present.map(([key, field]) => [key, freeForm.includes(key) ? field : withoutNulls(field)]),
  );
}

export const Named = z.object({ id: z.string(), name: z.string() });

export const CatalogItem = Named.extend({
  description: z.string().optional(),
  schema: InputSchema.optional(),
  /** For a cloud template, its address in the blueprint service. */
  externalId: z.string().optional(),
});

export const CatalogVersion = z.object({
  id: z.string(),
  createdAt: z.string().optional(),
  schema: InputSchema.optional(),
});

export const CatalogAnswer = z.tuple([z.object({ deploymentId: z.string() })]);

export const BlueprintRequest = z.object({
  id: z.string(),
  status: z.string().default('CREATED'),
  deploymentId: z.string().optional(),
  failureMessage: z.string().optional(),
});

export const Deployment = Named.extend({
  status: z.string().optional(),
  description: z.string().optional(),
  createdAt: z.string().optional(),
  createdBy: z.string().optional(),
  projectId: z.string().optional(),
  catalogItemId: z.string().optional(),
  blueprintId: z.string().optional(),
  blueprintVersion: z.string().optional(),
  inputs: Inputs.default({}),
  leaseExpireAt: z.string().optional(),
});
export type Deployment = z.infer<typeof Deployment>;

export const Resource = Named.extend({
  type: z.string(),
  syncStatus: z.string().optional(),
  properties: z.record(z.string(), z.unknown()).default({}),
});
export type Resource = z.infer<typeof Resource>;

export const isMachineType = (type: string) => /^Cloud\.(.+\.)?(Machine|Instance)$/.test(type);

/** `properties` is free-form, and gives a number as a number or as text. */
export const Count = z.coerce.number().optional().catch(undefined);
const Words = z.string().optional().catch(undefined);

const ListedDisk = z.object({
  name: z.string().catch(''),
  type: Words,
  capacityGb: Count,
  bootOrder: Count,
  deviceName: Words,
  resourceLink: Words,
});
export type ListedDisk = z.infer<typeof ListedDisk>;

export const MachineProperties = z.object({
  region: Words,
  resourceName: Words,
  componentType: Words,
  powerState: Words,
  address: Words,
  cpuCount: Count,
  coreCount: Count,
  hasSnapshots: z.stringbool().or(z.boolean()).optional().catch(undefined),
  totalMemoryMB: Count,
  networks: z.array(z.object({ address: Words })).catch([]),
  storage: z
    .object({ disks: z.array(ListedDisk) })
    .optional()
    .catch(undefined),
});

export const Request = Named.extend({
  status: z.string().default('PENDING'),
  details: z.string().optional(),
  actionId: z.string().optional(),
  resourceIds: z.array(z.string()).default([]),
  inputs: Inputs.optional(),
  outputs: Inputs.optional(),
  requestedBy: z.string(),
  createdAt: z.string(),
});
export type Request = z.infer<typeof Request>;

export const Action = z.object({
  id: z.string(),
  name: z.string().optional(),
  displayName: z.string().optional(),
  valid: z.boolean().default(true),
  actionType: z.string().optional(),
  schema: InputSchema.optional(),
});
export type Action = z.infer<typeof Action>;

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    content: z.array(item),
    totalElements: z.number().optional(),
    last: z.boolean().optional(),
  });
}

export const ErrorBody = z
  .object({
    message: z.string().optional(),
    path: z.string().optional(),
    details: z.array(z.unknown()).optional().catch([]),
  })
  .catch({});

export function lastSegment(link: string): string {
  return link.slice(link.lastIndexOf('/') + 1);
}

const powerStates = new Map<unknown, Power>([
  ['ON', 'on'],
  ['OFF', 'off'],
  ['GUEST_OFF', 'off'],
  ['SUSPEND', 'suspended'],
]);

export function powerOf(powerState: string | undefined): Power {
  return powerStates.get(powerState) ?? 'unknown';
}
