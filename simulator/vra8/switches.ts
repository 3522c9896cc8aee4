import * as z from 'zod';

const ms = (value: number) => z.int().min(0).default(value);

export const vra8Switches = z.strictObject({
  // What no source confirms. Each default is the reading that is harder on a client.
  wrongPasswordStatus: z.literal([400, 401, 403]).default(400),
  lapsedTokenStatus: z.literal([401, 404]).default(404),
  reasonBecomesDescription: z.boolean().default(false),
  duplicateNames: z.enum(['accepted', 'refused']).default('accepted'),
  requestsOutliveDeployment: z.boolean().default(false),
  diskNamesGetDigits: z.boolean().default(true),
  maxPageSize: z.int().min(1).default(200),
  newDeploymentHiddenMs: ms(200),
  deletedDeploymentLingersMs: ms(200),
  readLagMs: ms(200),

  // How this installation is set up.
  /** Requests whose name or action id ends in one of these wait for approval. */
  approvals: z.array(z.string()).default([]),
  /** Actions whose id ends in one of these are not offered, as by a policy. */
  withheldActions: z.array(z.string()).default([]),
  withdrawnVersions: z.array(z.string()).default([]),
  hiddenProjects: z.array(z.string()).default([]),
  /** What requests report in place of INPROGRESS, as a later release might. */
  runningStatus: z.string().default('INPROGRESS'),
  guestTools: z.boolean().default(true),
  tokenLifeMs: ms(8 * 3_600_000),
  tokenIdleMs: ms(25 * 60_000),
  badLoginsToLock: z.int().min(1).default(5),
});
