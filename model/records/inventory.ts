// What a deployment has on its platform, and the disks that outlive it.
import * as z from 'zod';
import { Time } from '../fields.ts';
import { AdapterData, Disk, Machine, Resource } from '../observation.ts';

/** A machine's size and the disks that are part of it, which a revert to a snapshot brings back. */
export const Hardware = Machine.pick({ cpus: true, memoryMb: true }).extend({
  disks: z.array(Disk.pick({ platformId: true, sizeGb: true })),
});
export type Hardware = z.infer<typeof Hardware>;

/** Something of ours on the platform, with what only Tenure knows about it. */
export const InventoryItem = Resource.extend({
  /** The name is the one that was asked for, whatever the platform has made of it. */
  named: z.boolean().optional(),
  /** What the platform last called a machine, where that is not `name`. */
  platformName: z.string().optional(),
  /** For a machine whose size the platform does not show: the one that Tenure last gave it. */
  givenSize: Machine.pick({ cpus: true, memoryMb: true }).optional(),
  /** For a snapshot that Tenure took: its machine at the time. */
  hardware: Hardware.optional(),
  /** For a snapshot that Tenure took: when it was first seen. */
  takenAt: Time.optional(),
  /** For a snapshot that was asked to expire: how long after `takenAt` it is deleted. */
  keepForSeconds: z.int().optional(),
  /** Its expiry has failed, and is tried again. */
  setback: z.object({ failures: z.int(), retryAt: Time }).optional(),
  /** The operation that it came with. If that was a retry, the one that was first asked for. */
  rootOperationId: z.string().optional(),
  /** The machine that it was last on, or was made for. */
  machineId: z.string().optional(),
  keep: z.boolean().optional(),
  independent: z.boolean().optional(),
  /** It was imported by itself, and its id stands for the deployment's. */
  standsAlone: z.boolean().optional(),
  /** Someone else put it in the deployment, and nobody has adopted it. */
  stranger: z.boolean().optional(),
  /** It came of a call that was sent twice, and nobody asked for it. */
  duplicate: z.boolean().optional(),
  /** The call that made it failed. */
  broken: z.boolean().optional(),
  /** A machine that has never run, and is not yet proved to have what it needs at its first start. */
  awaitsSetUp: z.boolean().optional(),
  /** Set while an operation has it from the kept disks, and has not attached it yet. */
  onLoan: z.boolean().optional(),
  /** It has become the kept disk with this id, and is the deployment's no more. */
  handedOver: z.string().optional(),
  /** It was made by this operation, was kept, and has come back. */
  returnedAfter: z.string().optional(),
  /** For a disk that was known by its place: that id, by which a plan may have shown it. */
  earlierId: z.string().optional(),
  /** Where an id is only a name, this tells it from a later thing with the same id. */
  fingerprint: z.string().optional(),
  /** Why it is not ours to delete, though a call of ours changed it. */
  notOwnedReason: z.string().optional(),
  /** Why it cannot be shown to be ours. It is never deleted, and counts as left while it is there. */
  ownershipUnknownReason: z.string().optional(),
  /** Of a machine that shows no address now: those that it last had. */
  lastAddresses: z.array(z.string()).optional(),
  adapterState: AdapterData.optional(),
});
export type InventoryItem = z.infer<typeof InventoryItem>;

/** A disk that belongs to no machine. */
export const KeptDisk = z.object({
  id: z.string(),
  name: z.string(),
  platformId: z.string(),
  sizeGb: z.number(),
  fingerprint: z.string().optional(),
  /** Where it came from. `machine` is what a spec would call that machine. */
  deployment: z.string(),
  machine: z.string().optional(),
  keptAt: Time,
  /** When it last came back from an attach that failed. */
  returnedAt: Time.optional(),
});
export type KeptDisk = z.infer<typeof KeptDisk>;
