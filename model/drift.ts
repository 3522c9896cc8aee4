// What a deployment is meant to be, and how it differs from that.
import * as z from 'zod';
import { Text } from './fields.ts';
import { Disk, Machine } from './observation.ts';

/** A field that is left out is one that nobody asked for. */
export const WantedMachine = Machine.pick({
  name: true,
  platformId: true,
  component: true,
  cpus: true,
  memoryMb: true,
  size: true,
}).extend({
  power: Machine.shape.power.optional(),
  /** Its file says `power: off`. While this is `off`, nothing automatic starts it; a person's start makes it `on`. */
  standby: z.enum(['off', 'on']).optional(),
  disks: z.array(Disk.pick({ name: true, platformId: true, sizeGb: true })),
});
export type WantedMachine = z.infer<typeof WantedMachine>;

const Value = z.union([z.string(), z.number()]);

export const DriftLine = z.object({ machine: z.string(), field: z.string(), wanted: Value, actual: Value });
export type DriftLine = z.infer<typeof DriftLine>;

/** Names a line. A value that is given has to be the line's, so that a newer change is not taken for the one shown. */
export const DriftLineName = z.strictObject({
  machine: Text,
  field: Text,
  wanted: Value.optional(),
  actual: Value.optional(),
});
export type DriftLineName = z.infer<typeof DriftLineName>;

/** With `observe`, Tenure changes nothing on the platform. */
export const Management = z.enum(['full', 'observe']);
