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
  /** On release 9, a refresh token works once, and the answer holds the next. */
  rotatesRefreshToken: z.boolean().default(true),
  updateKeepsOmittedInputs: z.boolean().default(false),
  updateRemovesAddedDisks: z.boolean().default(true),
  /** The plan of an update lists the disks that were added since, and that the update deletes. */
  planShowsAddedDisks: z.boolean().default(false),
  /** A plan of an update may leave a deletion to be read from a count or a list, or be the plan of a new deployment. */
  planShows: z.enum(['each-resource', 'only-updates', 'a-new-deployment']).default('each-resource'),
  /** The project service, too, refuses an account that has only the catalog. */
  projectServiceRefusesCatalogUsers: z.boolean().default(true),
  /** The input of Resize that takes a flavor, on a machine in a public cloud. */
  flavorInput: z.string().default('name'),
  /** A deployment that was deleted still answers to `deleted=true`. */
  remembersDeletions: z.boolean().default(true),
  /** Reverting to a snapshot that holds no memory leaves the machine off. */
  revertPowersOff: z.boolean().default(true),
  /** A machine that was deleted in vCenter stays in its deployment, with `syncStatus: MISSING`. */
  deletedMachinesStayListed: z.boolean().default(true),
  /** How long IaaS lists leave out something new. */
  searchLagMs: ms(200),
  /** How long the deployment service's list, and its check of a name, leave out a new deployment. */
  deploymentSearchLagMs: ms(0),
  /** How long after power-on a machine that was made through the IaaS API has no address. */
  addressLagMs: ms(200),
  failedCreateLeavesMachine: z.boolean().default(true),
  /** The answer to deleting an IaaS machine or deployment that does not exist. */
  missingMachineDelete: z.literal(['failed-tracker', 404, 204]).default('failed-tracker'),
  /** The answer to deleting an attached disk, or a persistent one without `purge`. The disk stays. */
  diskDeleteRefusal: z.literal(['finished-tracker', 'failed-tracker', 400]).default('finished-tracker'),
  /** What becomes of an IaaS task on a machine or disk that another is working on. */
  iaasSecondTask: z.enum(['fails', 'waits']).default('fails'),
  /** Asking for the power state that a machine is already in. */
  iaasRepeatedPowerFails: z.boolean().default(true),

  // Unconfirmed too, but the harder reading leaves a client no way to do the job.
  /** With `deployment-service`, IaaS deployments and their machines also answer under `/deployment/api`. */
  iaasSizeShownIn: z
    .enum(['deployment-service', 'custom-properties', 'nowhere'])
    .default('deployment-service'),
  /** What a template made also answers on the IaaS routes, under the same ids. */
  iaasAcceptsCatalogMachines: z.boolean().default(true),
  /** A disk from a template or from Add.Disk is deleted with its deployment even after it was detached. */
  detachedDisksStayInCatalogDeployment: z.boolean().default(false),

  // How this installation is set up.
  release: z.enum(['8', '9']).default('8'),
  /** As on the builds of late 2019, a persistent disk is deleted with its machine. */
  persistentIgnored: z.boolean().default(false),
  /** A running machine can be given more CPUs and memory without a restart. */
  hotAdd: z.boolean().default(false),
  addressesChangeAtPowerOn: z.boolean().default(false),
  /** The lease that a new deployment gets. */
  leaseDays: z.number().positive().nullable().default(null),
  /** How far ahead ChangeLease may reach. */
  maxLeaseDays: z.number().positive().default(90),
  /** How long an expired deployment is kept. Without it, for ever. */
  leaseGraceDays: z.number().min(0).nullable().default(null),
  /** When vRA gives up on a create or a delete. */
  serverTimeoutMs: ms(2 * 3_600_000),
  /** Requests whose name or action id ends in one of these wait for approval. */
  approvals: z.array(z.string()).default([]),
  /** Actions whose id ends in one of these are not offered, as by a policy. */
  withheldActions: z.array(z.string()).default([]),
  /** How many times a request for a plan reads as still running. */
  planRunsForReads: z.int().min(0).default(0),
  /** When the blueprints' drafts were last edited, if since they were made. */
  draftsEditedAt: z.iso.datetime().nullable().default(null),
  /** The account has only the Service Broker user role, so the IaaS and blueprint services refuse it. */
  catalogOnly: z.boolean().default(false),
  /** Where a template's machines land. */
  cloud: z.enum(['vsphere', 'aws', 'azure']).default('vsphere'),
  /** Without it, as recorded in 2020, a machine's disks have no `resourceLink`. */
  diskLinks: z.boolean().default(true),
  /** The projects that also have a zone in a second region. While there is none, nor is there such a region. */
  projectsInTheWest: z.array(z.string()).default([]),
  /** On release 8, a load balancer sends addresses that it does not know to the login page. */
  redirectsUnknownPaths: z.boolean().default(false),
  /** On release 9, an All Apps organization has no IaaS service. */
  organizationType: z.enum(['vm-apps', 'all-apps']).default('vm-apps'),
  /** Without it, a project's members are shown only the deployments that they own. */
  sharedResources: z.boolean().default(true),
  /** Deployments with these names have been moved to a project that the account is not in. */
  movedAway: z.array(z.string()).default([]),
  withdrawnVersions: z.array(z.string()).default([]),
  hiddenProjects: z.array(z.string()).default([]),
  /** What requests report in place of INPROGRESS, as a later release might. */
  runningStatus: z.string().default('INPROGRESS'),
  guestTools: z.boolean().default(true),
  tokenLifeMs: ms(8 * 3_600_000),
  tokenIdleMs: ms(25 * 60_000),
  badLoginsToLock: z.int().min(1).default(5),
});
