// What is on a platform, in Tenure's words.
import * as z from 'zod';

export const Power = z.enum(['on', 'off', 'suspended', 'unknown']);
export type Power = z.infer<typeof Power>;

/** An adapter's own facts. The life cycle stores them and hands them back unread. Never a secret. */
export const Note = z.record(z.string(), z.unknown());
export type Note = z.infer<typeof Note>;

export const Disk = z.object({
  name: z.string(),
  platformId: z.string(),
  sizeGb: z.number(),
  boot: z.boolean(),
});
export type Disk = z.infer<typeof Disk>;

export const Machine = z.object({
  name: z.string(),
  platformId: z.string(),
  /** The part of a catalog item or template that it was made from. */
  component: z.string().optional(),
  power: Power,
  cpus: z.number().optional(),
  memoryMb: z.number().optional(),
  addresses: z.array(z.string()),
  disks: z.array(Disk),
  note: Note.optional(),
});
export type Machine = z.infer<typeof Machine>;

export const Resource = z.object({
  kind: z.enum(['deployment', 'machine', 'disk', 'other']),
  name: z.string(),
  platformId: z.string(),
});
export type Resource = z.infer<typeof Resource>;

export const Observation = z.object({
  /** False only when the platform has said so beyond doubt. */
  exists: z.boolean(),
  /** Why the platform does not count it as built. */
  fault: z.string().optional(),
  machines: z.array(Machine),
  /** All that is neither a machine nor on one, including the platform's own deployment. */
  others: z.array(Resource),
  platformExpiresAt: z.string().optional(),
});
export type Observation = z.infer<typeof Observation>;

export const absent: Observation = { exists: false, machines: [], others: [] };

export function resourcesIn({ machines, others }: Observation): Resource[] {
  return [
    ...machines.flatMap(({ name, platformId, disks }): Resource[] => [
      { kind: 'machine', name, platformId },
      ...disks.map(({ name, platformId }) => ({ kind: 'disk' as const, name, platformId })),
    ]),
    ...others,
  ];
}
