import * as z from 'zod';

const ms = (value: number) => z.int().min(0).default(value);
const names = z.array(z.string()).default([]);

export const azureSwitches = z.strictObject({
  // What no source confirms. Each default is the reading that is harder on a client, unless it says otherwise.
  /** What a template makes cannot be read until it is finished, even if that is after a cancel. */
  lateArrivals: z.boolean().default(true),
  /** A machine that fails to provision stays, with its disks. */
  failedMachineStays: z.boolean().default(true),
  /** A reference() to someone else's resource shows among the operations, as a Read. */
  readOperations: z.boolean().default(true),
  /** Whether a failed deployment's own error has the causes, which its operations always have. */
  causesOnRecord: z.boolean().default(false),
  /** Whether ids come back with their resource group in capitals. */
  idCaseVaries: z.boolean().default(true),
  /** How long a status address is served after its operation has ended. */
  statusLifeMs: ms(60_000),
  /** How long a resource group's list misses what is new. */
  listLagMs: ms(200),
  activityLogLagMs: ms(200),
  attachedDiskStatus: z.literal([400, 409]).default(409),
  /** Whether the network provider answers 429, and not 409, for a resource that is busy. */
  busyNetworkIs429: z.boolean().default(true),
  tokenLifeMs: ms(3_600_000),

  // What Azure is documented to do either way.
  whatIfIsAsync: z.boolean().default(true),
  /** Off, so that a bad template is refused in the answer. */
  validateIsAsync: z.boolean().default(false),
  statusHeaders: z.enum(['both', 'location', 'none']).default('both'),
  /** The Retry-After on an operation that is still running, which Azure may leave out. 0 is none. */
  retryAfterSeconds: z.int().min(0).max(600).default(0),
  pageSize: z.int().min(1).default(10),
  /** How long a NIC cannot be deleted after a machine that named it failed to provision. */
  nicReservedMs: ms(180_000),

  // How this subscription is set up, and what goes wrong in it.
  /** Compute's limits for each machine. Off, since they count in minutes and tasks here take seconds. */
  machineLimits: z.boolean().default(false),
  /** The subscription's bucket of reads. It is refilled at 25 a second. */
  readBucket: z.int().min(1).default(250),
  /** Resources with one of these names cannot be made. */
  failingResources: names,
  /** What-if does not mention resources with one of these names. */
  unforeseenResources: names,
  /** What-if says that resources with one of these names would be created, though they exist. */
  forecastAsNew: names,
  /** What-if shows the modules past this many as Ignore. Microsoft gives the limit, and not the shape of the answer. */
  mostModulesExpanded: z.int().default(500),
  /** Providers list these versions, and the region does not serve them yet. */
  versionsNotServed: names,
  /** The certificates, as PEM, that are registered on the application. */
  certificates: z.array(z.string()).default([]),
  /** The tokens of other issuers that the application trusts. */
  federatedCredentials: z
    .array(z.strictObject({ issuer: z.string(), subject: z.string(), audience: z.string() }))
    .default([]),
  /** The subscription may not use these sizes in the region, or in its zone 1. */
  sizesWithheld: names,
  sizesWithheldInZone1: names,
  /** Resources with one of these names answer 403. */
  forbidden: names,
  /** Every request is answered with SubscriptionNotFound. */
  subscriptionLost: z.boolean().default(false),
  /** The status addresses of writes point here, and not at the simulator. */
  statusOrigin: z.url().optional(),
});
