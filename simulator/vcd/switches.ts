import * as z from 'zod';

const ms = (value: number) => z.int().min(0).default(value);
const limit = (value: number) => z.int().min(0).default(value);
const names = z.array(z.string()).default([]);

export const vcdSwitches = z.strictObject({
  // What no source confirms. Each default is the reading that is harder on a client, unless it says otherwise.
  siblingTasksOverlap: z.boolean().default(false),
  /** Starting a machine holds its organization networks, which refuses a recompose in other vApps on them. */
  deployHoldsNetworks: z.boolean().default(true),
  busyMessage: z.enum(['in-turn', 'full', 'task-only', 'no-task']).default('in-turn'),
  batchTakes: z.enum(['sum', 'longest']).default('sum'),
  failedBatchKeepsMachines: z.boolean().default(true),
  maxBatchItems: z.int().min(1).default(128),
  /** Whether one call may copy the same source twice. On, since nothing in the schema forbids it. */
  repeatedSources: z.boolean().default(true),
  /** Whether a VirtualHardwareSection in a SourcedItem counts. On, since the schema documents it. */
  sizesAtCreation: z.boolean().default(true),
  /** The same for a VmSpecSection. */
  specAtCreation: z.boolean().default(false),
  /** The NICs of a SourcedItem are ignored unless it also has a NetworkAssignment. */
  nicsNeedAssignment: z.boolean().default(true),
  recomposeStartsSiblings: z.boolean().default(true),
  omittedDescriptionIsCleared: z.boolean().default(true),
  /** What becomes of an independent disk whose machine is deleted. */
  attachedDiskOnDelete: z.enum(['destroyed', 'detached', 'refused']).default('destroyed'),
  wrongStateStatus: z.literal([400, 409]).default(400),
  duplicateMachineCode: z.enum(['BAD_REQUEST', 'DUPLICATE_NAME']).default('BAD_REQUEST'),
  stoppedButDeployedStatus: z.literal([8, 20]).default(20),
  cancelStopsRunningTasks: z.boolean().default(false),
  cancelledStatus: z.enum(['canceled', 'aborted']).default('canceled'),
  runtimeLeaseEnd: z.enum(['powerOff', 'suspend', 'nothing']).default('powerOff'),
  suspendedButDeployedStatus: z.literal([3, 21]).default(21),
  /** The vendor's client insists on a storage profile for a new disk. Whether the server does is not known. */
  diskNeedsProfile: z.boolean().default(true),
  /** Off, extra configuration is dropped without a word, as it may be for an account without the right to set it. */
  keepsExtraConfig: z.boolean().default(true),
  /** Whether a ComputePolicy in a SourcedItem counts. On, since the schema documents it. */
  policiesAtCreation: z.boolean().default(true),
  /** From API 39.0 on. One more is refused. */
  snapshotLimit: z.int().min(1).default(3),
  lenientOrder: z.boolean().default(false),
  prefixesVary: z.boolean().default(true),
  /** How long queries miss what is new, and still list what is gone. */
  queryLagMs: ms(200),
  /** How long a new vApp stays at status 0, refusing changes, after its task has ended. */
  unresolvedLagMs: ms(200),
  dhcpLagMs: ms(200),
  customizationLagMs: ms(200),

  // How this installation is set up.
  versions: z
    .array(z.string().regex(/^\d+\.\d+$/))
    .default(['32.0', '33.0', '34.0', '35.0', '36.0', '36.1', '37.0', '37.1', '38.0']),
  /** Tasks with one of these operation names wait for approval. */
  approvals: names,
  /** Ids or names that answer 403, as does all inside them, while their parent still lists them. */
  forbidden: names,
  /** Machines with one of these names cannot be made. */
  failingMachines: names,
  /** Off, the accounts see only what they own, and cannot give it away. The colleague's is always so. */
  orgAdministrator: z.boolean().default(true),
  /** What the administrators' role is called. A provider often gives its tenants a role of its own making. */
  administratorRole: z.string().default('Organization Administrator'),
  /** A second organization, which only the provider sees, has a VDC and a template with the names of ours. */
  otherTenant: z.boolean().default(false),
  /** Of the VDC Production. The other has no policy but this default. */
  defaultPolicy: z.string().default('System Default'),
  guestTools: z.boolean().default(true),
  fastProvisioned: z.boolean().default(false),
  /** The read-only entries that newer servers put on every machine. */
  systemMetadata: z.boolean().default(true),
  storageLeaseEnd: z.enum(['deleted', 'flagged']).default('deleted'),
  sessionLifeMs: ms(24 * 3_600_000),
  sessionIdleMs: ms(30 * 60_000),
  badLoginsToLock: z.int().min(1).default(5),

  // The organization's limits, where 0 is none. The leases are also the defaults.
  runtimeLeaseSeconds: limit(7 * 86_400),
  storageLeaseSeconds: limit(30 * 86_400),
  runningTaskLimit: limit(0),
  queuedTaskLimit: limit(0),
  vmQuota: limit(0),
});
