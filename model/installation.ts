// Which installation of a platform a record's objects are on, and whose they are.
import * as z from 'zod';

export const Installation = z.object({
  /** An endpoint's address with its organization, tenant or subscription, in one spelling. */
  address: z.string(),
  /** What the installation calls itself, whichever address reaches it. Left out where it would not say. */
  id: z.string().optional(),
  /** A digest that tells one account from another. */
  account: z.string().optional(),
  /** An administrator has said that what is absent there is gone. That holds for the next read. */
  isVouchedFor: z.boolean().optional(),
});
export type Installation = z.infer<typeof Installation>;

const Claimant = z.object({ deployment: z.string(), deploymentId: z.string() });
export type Claimant = z.infer<typeof Claimant>;

/** Names the deployment that a platform object belongs to: one for each installation that has this id. */
export const OwnersRecord = z.object({
  platform: z.string(),
  platformId: z.string(),
  claimants: z.array(Claimant),
});
export type OwnersRecord = z.infer<typeof OwnersRecord>;

/** What format 1 had instead, for each endpoint. These are still read, and no longer written. */
export const ClaimRecord = Claimant.extend({ endpoint: z.string(), platformId: z.string() });
export type ClaimRecord = z.infer<typeof ClaimRecord>;

/** Kept disks and the claims of format 1 are filed under an endpoint's name, which can leave the configuration. */
export const EndpointNamesRecord = z.object({
  endpoints: z.array(z.object({ name: z.string(), platform: z.string() })),
  /** The names on the records that were there before this one have been collected. */
  isComplete: z.boolean(),
});
export type EndpointNamesRecord = z.infer<typeof EndpointNamesRecord>;

/** An endpoint's last login under format 1, which is all that tells where the records of that format were. */
export const EarlierLoginRecord = z.object({
  endpoint: z.string(),
  /** Of the address and the credentials. It is encrypted. */
  fingerprint: z.string(),
  /** Known once the endpoint's settings have matched the fingerprint. */
  address: z.string().optional(),
});
export type EarlierLoginRecord = z.infer<typeof EarlierLoginRecord>;
