// The parts of Azure's answers that the adapter reads. Almost any field can be absent or null.
import * as z from 'zod';

/** Null, or a value of another type, is as good as absent. */
export const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** The items that make sense. */
export const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(optional(item))
    .catch([])
    .transform((items) => items.filter((each) => each !== undefined));

export const Word = optional(z.string());
export const Id = z.string().toLowerCase();
export const Link = z.object({ id: Id });

export const AnyResource = z.object({
  name: Word,
  location: Word,
  tags: optional(z.record(z.string(), z.unknown())),
  systemData: optional(z.object({ createdAt: Word })),
  properties: z.looseObject({ provisioningState: Word }).catch({}),
});
export type AnyResource = z.infer<typeof AnyResource>;

function marksOf({ properties, systemData }: AnyResource): string[] {
  const { vmId, uniqueId, resourceGuid, correlationId, creationTime } = properties;
  return [vmId, uniqueId, resourceGuid, correlationId, creationTime, systemData?.createdAt].filter(
    (value) => typeof value === 'string',
  );
}

/** What tells a resource from a later one with the same name. Some types have nothing of the kind. */
export function fingerprintOf(resource: AnyResource): string | undefined {
  return marksOf(resource)[0];
}

/** An answer that lacks a resource's GUID may still have its creation time, and those two prove nothing of each other. */
export function isAnotherThan(fingerprint: string | undefined, resource: AnyResource): boolean {
  if (!fingerprint) return false;
  const alike = marksOf(resource).filter((mark) => mark.includes(':') === fingerprint.includes(':'));
  return alike.length > 0 && !alike.includes(fingerprint);
}

/** Any other word means that it is still running. */
export function isFinal(state = 'Succeeded'): boolean {
  return /^(succeeded|failed|canceled)$/i.test(state);
}

export function isSuccess(state = 'Succeeded'): boolean {
  return /^succeeded$/i.test(state);
}

export const Deployment = AnyResource.extend({
  properties: z.looseObject({
    provisioningState: z.string(),
    correlationId: Word,
    timestamp: Word,
    outputs: optional(z.record(z.string(), z.object({ value: z.json().optional() }).catch({}))),
    /** Only after a success. It has what nested deployments made, and not their own records. */
    outputResources: optional(z.array(z.unknown()).pipe(list(Link))),
    error: z.unknown().optional(),
  }),
});
export type Deployment = z.infer<typeof Deployment>;

/** The one that evaluates the outputs has no target. */
export const DeploymentOperation = z.object({
  properties: z
    .object({
      provisioningOperation: Word,
      provisioningState: Word,
      /** When it ended, and how long it took. */
      timestamp: Word,
      duration: Word,
      statusMessage: z.unknown().optional(),
      targetResource: optional(Link),
    })
    .catch({}),
});
export type DeploymentOperation = z.infer<typeof DeploymentOperation>;
