// What is on a platform, in Tenure's words.
import * as z from 'zod';

export const Power = z.enum(['on', 'off', 'suspended', 'unknown']);
export type Power = z.infer<typeof Power>;

/** An adapter's own facts. The life cycle stores them and hands them back unread. Never a secret. */
export const AdapterData = z.record(z.string(), z.unknown());
export type AdapterData = z.infer<typeof AdapterData>;

export const Disk = z.object({
  name: z.string(),
  platformId: z.string(),
  /** It is 0 if the platform has never said. */
  sizeGb: z.number(),
  boot: z.boolean(),
  /** It can be detached, and exist with no machine. */
  independent: z.boolean(),
  /** Its machine has to be stopped for it to grow. */
  growsOffline: z.boolean().optional(),
  /** It grows in place up to this size. To go past it, its machine has to be stopped and the disk taken off. */
  growsLiveToGb: z.number().optional(),
  largestGb: z.number().optional(),
  /** It is on its machine's host. A resize wipes it, and it can be neither grown nor snapshotted. */
  ephemeral: z.boolean().optional(),
  /** It has to come off before its machine is deleted, even if it is to be deleted too. */
  mustDetach: z.boolean().optional(),
  /** For a loose disk: someone has put it on a machine that is not ours. */
  inUseElsewhere: z.boolean().optional(),
  adapterState: AdapterData.optional(),
  // These are added from the inventory.
  broken: z.boolean().optional(),
  keep: z.boolean().optional(),
  foreign: z.boolean().optional(),
  /** It goes with its machine, and Tenure neither made it nor was given it. */
  stranger: z.boolean().optional(),
});
export type Disk = z.infer<typeof Disk>;

const Named = z.object({ name: z.string(), platformId: z.string() });

/** `createdAt` is left out where the platform does not say. */
export const Snapshot = Named.extend({ createdAt: z.string().optional() });
export type Snapshot = z.infer<typeof Snapshot>;

const Connection = z.object({
  name: z.string(),
  /** The network's, which a spec may give in place of its name. */
  id: z.string().optional(),
  address: z.string().optional(),
  addressing: z.string().optional(),
});

export const Machine = z.object({
  name: z.string(),
  platformId: z.string(),
  /** The part of a catalog item or template that it was made from. */
  component: z.string().optional(),
  power: Power,
  /** It is off, and still holds its resources. */
  stillAllocated: z.boolean().optional(),
  /** No power-off frees its resources. */
  staysAllocated: z.boolean().optional(),
  /** The platform's name for its size, where two sizes can have the same numbers. */
  size: z.string().optional(),
  /** In place of `size`, a named size that leaves some of its numbers open. It is empty where it could have one, and has none. */
  openSize: z.string().optional(),
  cpus: z.number().optional(),
  memoryMb: z.number().optional(),
  /** What can be added while it runs. Unless `certain`, only trying tells. */
  growsLive: z.object({ cpus: z.boolean(), memoryMb: z.boolean(), certain: z.boolean() }).optional(),
  addresses: z.array(z.string()),
  /** Left out where the platform does not show them. */
  networks: z.array(Connection).optional(),
  disks: z.array(Disk),
  /** For now the platform does not tell which disk is which, so one that is not listed by its id may still be there. */
  disksInDoubt: z.boolean().optional(),
  /** Left out when they were not read this time. */
  snapshots: z.array(Snapshot).optional(),
  /** It can have more than one, though the platform's manifest says otherwise of older versions. */
  holdsSeveralSnapshots: z.boolean().optional(),
  /** What of the deployment's serves only this machine, such as a NIC, and whether deleting the machine takes it. */
  accessories: z.array(Named.extend({ goesWithIt: z.boolean() })).optional(),
  /** Why it could not be read. It is not gone, and its disks are those that it was last seen with. */
  unreadable: z.string().optional(),
  /** The marker of the call that made it, where the platform carries one. */
  marker: z.string().optional(),
  /** Its making failed, and this is what was left. */
  broken: z.boolean().optional(),
  adapterState: AdapterData.optional(),
  // These are added from the record.
  /** What the platform calls it, where that is not the name that Tenure knows it by. */
  platformName: z.string().optional(),
  /** Tenure neither made it nor was given it. */
  stranger: z.boolean().optional(),
});
export type Machine = z.infer<typeof Machine>;

export const Resource = z.object({
  kind: z.enum(['deployment', 'machine', 'disk', 'other']),
  name: z.string(),
  platformId: z.string(),
});
export type Resource = z.infer<typeof Resource>;

export const Observation = z.object({
  /** Whether the platform's own deployment is there. False only when it has said so beyond doubt. */
  exists: z.boolean(),
  /** Why the platform does not count it as built. */
  fault: z.string().optional(),
  /** Its making did not get to the end, and creating it again carries on. */
  unfinished: z.boolean().optional(),
  machines: z.array(Machine),
  /** Our independent disks that are on none of these machines. They can outlive the deployment. */
  looseDisks: z.array(Disk),
  /** All the rest, including the platform's own deployment. */
  others: z.array(
    Resource.extend({
      // These are added from the record.
      stranger: z.boolean().optional(),
      /** Set for a snapshot that the platform holds apart from its machine. */
      machineId: z.string().optional(),
    }),
  ),
  platformExpiresAt: z.string().optional(),
  /** The platform's lease has a fixed length, so renewing it early gains little. */
  leaseHasFixedTerm: z.boolean().optional(),
  /** The ids that were absent and in the subject's `goneIfAbsent`. They are in it again at the next look. */
  takenAsGone: z.array(z.string()).optional(),
  adapterState: AdapterData.optional(),
});
export type Observation = z.infer<typeof Observation>;

export const absent: Observation = { exists: false, machines: [], looseDisks: [], others: [] };

export function asResource(kind: Resource['kind'], { name, platformId }: z.infer<typeof Named>): Resource {
  return { kind, name, platformId };
}

/** What is ours on a machine. */
export function partsOf({ disks, snapshots = [] }: Machine): Resource[] {
  return [
    ...disks.filter(({ foreign }) => !foreign).map((disk) => asResource('disk', disk)),
    ...snapshots.map((snapshot) => asResource('other', snapshot)),
  ];
}

/** Everything in an observation, except disks that are someone else's. */
export function resourcesIn({ machines, looseDisks, others }: Observation): Resource[] {
  return [
    ...machines.flatMap((machine) => [asResource('machine', machine), ...partsOf(machine)]),
    ...looseDisks.map((disk) => asResource('disk', disk)),
    ...others,
  ];
}

/** What a platform's listings show of one deployment. `facts` are only ever compared with earlier ones. */
export interface Glimpse {
  facts: unknown;
  platformExpiresAt?: string;
}
