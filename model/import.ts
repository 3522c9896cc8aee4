// Taking over what is already on a platform.
import * as z from 'zod';
import { Management } from './drift.ts';
import { Name, Tags, Text, Time } from './fields.ts';
import { LeaseGrant } from './lease.ts';

/** Azure's ids are paths, and far longer than the others'. */
export const PlatformId = z.string().trim().min(1).max(1024);

const PlatformIds = z.array(PlatformId).max(2000);

export const ImportSpec = z.strictObject({
  endpoint: Name,
  /** A deployment, a machine or a disk in one, or a disk on its own. */
  platformId: PlatformId,
  name: Name.optional(),
  team: Name.optional(),
  /** Left out, it is the platform's owner or, if there is none, the caller. */
  owner: Text.optional(),
  tags: Tags.optional(),
  /** Counted from the import. Left out, there is none, whatever the policy's default. */
  lease: LeaseGrant.optional(),
  schedule: Name.optional(),
  /** Left out, it is `observe`. */
  management: Management.optional(),
  /** All that the caller means to hand over. Another machine stops the import, and another disk stays someone else's. */
  listed: PlatformIds.optional(),
  /** Where the platform cannot show what a deployment made: what is ours to delete. */
  owned: PlatformIds.optional(),
});
export type ImportSpec = z.infer<typeof ImportSpec>;

export const importSettings = ['team', 'owner', 'tags', 'lease', 'schedule', 'management'] as const;
export type ImportSettings = Pick<ImportSpec, (typeof importSettings)[number]>;

/** The fields of the lines in an import's plan that say when Tenure would first change its machines' power. */
export const FIRST_STOP = 'first stop';
export const FIRST_START = 'first start';

/** What one import takes: a deployment, or a disk that is on no machine. */
export const Found = z.object({
  kind: z.enum(['deployment', 'disk']),
  platformId: z.string(),
  /** The platform's name for it, made fit to be a deployment's. */
  name: z.string(),
  placement: z.string(),
});
export type Found = z.infer<typeof Found>;

/** What the platform's listings say about it. Each is null where they do not. */
export const Facts = z.object({
  owner: z.string().nullable(),
  machines: z.int().nullable(),
  /** Of all its machines together, as is the memory. */
  cpus: z.number().nullable(),
  memoryMb: z.number().nullable(),
  /** Of a disk that is on no machine. */
  sizeGb: z.number().nullable(),
  power: z.enum(['on', 'off', 'suspended', 'mixed']).nullable(),
  createdAt: Time.nullable(),
  /** When the platform's own lease ends. */
  platformExpiresAt: Time.nullable(),
});
export type Facts = z.infer<typeof Facts>;

export const Importable = Found.extend(Facts.shape);
export type Importable = z.infer<typeof Importable>;

/** What an id would be imported with. */
export const Whereabouts = Found.extend({
  /** The machine or the disk in it that the id stands for. */
  partId: z.string().nullable(),
  /** The deployment or the kept disk that it is in Tenure. */
  managedAs: z.string().nullable(),
  /** What `owned` can list. Null where the platform shows what a deployment holds. */
  ownable: z.array(z.string()).nullable(),
});
export type Whereabouts = z.infer<typeof Whereabouts>;

export const ImportOutcome = z.enum(['importable', 'not-found', 'already-managed', 'skipped']);
export type ImportOutcome = z.infer<typeof ImportOutcome>;

/** The nearest that a platform's name comes to a valid one. */
export function nameLike(text: string): string {
  const name = text
    .normalize('NFKD')
    .replaceAll(/\p{M}/gu, '')
    .replaceAll(/[^\w.-]+/g, '-')
    .replaceAll(/^[.-]+|-+$/g, '');
  return name.slice(0, 80) || 'imported';
}
