// Which installation of a platform a record's objects are on, and whose they are.
import * as z from 'zod';

/** Names the one deployment that a platform object belongs to. */
export const ClaimRecord = z.object({
  endpoint: z.string(),
  platformId: z.string(),
  deployment: z.string(),
  deploymentId: z.string(),
});
export type ClaimRecord = z.infer<typeof ClaimRecord>;

export const installationFields = {
  endpoint: z.string(),
  platform: z.string(),
};
