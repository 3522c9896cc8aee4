import * as z from 'zod';

const ms = (value: number) => z.int().min(0).default(value);
const names = z.array(z.string()).default([]);

export const vra7Switches = z.strictObject({
  // What no source confirms. Each default is the reading that is harder on a client.
  wrongPasswordStatus: z.literal([400, 401, 403]).default(400),
  /** The status that goes with the product's codes for an unknown item, request or resource. */
  unknownIdStatus: z.literal([400, 404]).default(400),
  /** The answer to posting an action that is not on offer. */
  absentActionStatus: z.literal([400, 500]).default(400),
  /** A resource that was destroyed answers with an empty list of actions, as a busy one may, and not with an error. */
  destroyedListsNoActions: z.boolean().default(true),
  maxPageSize: z.int().min(1).default(20),
  /** Pages of a list that is not sorted repeat some items and miss others. */
  unsortedPagesOverlap: z.boolean().default(true),
  /** Sorting requests is refused unless this is set. */
  sortsRequests: z.boolean().default(false),
  /** How long the list of requests leaves out a new one. */
  searchLagMs: ms(200),
  /** How long after an action a machine's data is still as it was. */
  readLagMs: ms(200),
  /** How long after its first start a machine has no address. */
  addressLagMs: ms(5000),
  /** What a second request on a deployment meets: no actions and a 400, or acceptance and then failure. */
  secondRequest: z.enum(['refused', 'fails']).default('fails'),
  /** What becomes of the request when a Reconfigure fails and parks its machine. */
  parkedRequest: z.enum(['stays-open', 'fails']).default('stays-open'),
  /** DISK_INPUT_ID counts places, so that removing a disk renumbers those after it. */
  diskIdsShift: z.boolean().default(true),
  addedDisksKeepLabel: z.boolean().default(false),
  /** What asking for a lease beyond `maxLeaseDays` comes to. */
  leaseBeyondLimit: z.enum(['fails', 'refused', 'shortened']).default('fails'),
  /** Machines from a Scale Out are among the provisioning request's resources. */
  scaledMachinesKeepRequest: z.boolean().default(false),
  /** A request still names its resource once that has been destroyed. */
  requestsRememberResource: z.boolean().default(false),
  /** The description of an action on a deployment, even an empty one, replaces the deployment's. */
  actionsOverwriteDescription: z.boolean().default(true),
  /** Whether PARTIALLY_SUCCESSFUL is a `phase` too, or only a `state` under the phase SUCCESSFUL. */
  partialIsAPhase: z.boolean().default(false),
  /** The key for the name in Create Snapshot's template. Other clients send `provider-name`, by an older route. */
  snapshotNameField: z.string().default('name'),
  /** Reverting to a snapshot that holds no memory leaves the machine off. */
  revertPowersOff: z.boolean().default(true),
  /** Without it, the tenant's list of business groups is empty and only `membership` has them. */
  listsBusinessGroups: z.boolean().default(false),

  // Unconfirmed too, but the harder reading leaves a client no way to do the job.
  /** The guide's sample answer to a catalog request is empty. The vendor's own clients read the request from it. */
  catalogAnswerHasBody: z.boolean().default(true),
  /** A property that the request template lacks is dropped without a word. The vendor's provider relies on it not being. */
  dropsUnknownProperties: z.boolean().default(false),
  /** The account may read who has which role in its business group. */
  showsRoles: z.boolean().default(true),
  suspendedStatus: z.string().default('Suspended'),
  /** A Reconfigure adds a disk that has no `externalId`, grows one by its `size`, and deletes one that is left out. */
  reconfiguresDisks: z.boolean().default(true),

  // How this installation is set up.
  /** Early releases have no `reasons` in an action's template, and only 7.5 and later have `/deployments`. */
  release: z.enum(['7.0', '7.6']).default('7.6'),
  hotAdd: z.boolean().default(false),
  guestTools: z.boolean().default(true),
  /** As with `_debug_deployment`, a failed provisioning keeps what it made and is partially successful. */
  keepsFailedDeployments: z.boolean().default(false),
  /** The lease of a deployment that asks for none. */
  leaseDays: z.number().positive().nullable().default(null),
  /** How far ahead a lease may reach. */
  maxLeaseDays: z.number().positive().default(90),
  /** How long an expired deployment is kept, powered off. */
  archiveDays: z.number().min(0).default(7),
  /** Requests whose kind, as the journal has it, ends in one of these wait for approval before or after the work. */
  approvalsBefore: names,
  approvalsAfter: names,
  /** Actions whose binding ends in one of these are not in the entitlement. */
  withheldActions: names,
  /** What this site calls the deployment's Destroy. */
  destroyName: z.string().default('Destroy'),
  /** The account's role in its business groups. A plain member is shown only what it owns. */
  role: z.enum(['CSP_SUPPORT', 'CSP_CONSUMER']).default('CSP_SUPPORT'),
  /** Business groups that the account was taken out of. */
  hiddenGroups: names,
  tokenLifeMs: ms(8 * 3_600_000),
});
export type Switches = z.infer<typeof vra7Switches>;
