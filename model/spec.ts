import * as z from 'zod';
import {
  DiskSizeGb,
  Flag,
  Inputs,
  Label,
  MOST_MACHINES,
  Name,
  OnOrOff,
  Tags,
  Text,
  uniqueNames,
} from './fields.ts';

const DiskSpec = z.strictObject({ name: Name, sizeGb: DiskSizeGb });
export type DiskSpec = z.infer<typeof DiskSpec>;

const MachineSpec = z.strictObject({
  name: Text,
  power: OnOrOff.optional(),
  disks: z.array(DiskSpec).max(59).superRefine(uniqueNames).optional(),
});
export type MachineSpec = z.infer<typeof MachineSpec>;

/** A deployment file, which is also the body of a request to provision. */
export const DeploymentSpec = z.strictObject({
  name: Name,
  endpoint: Name,
  placement: Text.optional(),
  team: Name.optional(),
  tags: Tags.optional(),
  protected: Flag.optional(),
  catalog: z.strictObject({ item: Text, version: Label.optional(), inputs: Inputs.optional() }),
  machines: z.array(MachineSpec).max(MOST_MACHINES).superRefine(uniqueNames).optional(),
});
export type DeploymentSpec = z.infer<typeof DeploymentSpec>;

/** What can be changed on the record alone. `tags` replaces the whole set. */
export const DeploymentPatch = z.strictObject({
  tags: Tags.optional(),
  protected: Flag.optional(),
  owner: Text.optional(),
});
export type DeploymentPatch = z.infer<typeof DeploymentPatch>;
