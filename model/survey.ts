// What a survey makes of the things on a platform. It only reads.
import * as z from 'zod';
import { Inputs } from './fields.ts';
import { Found } from './import.ts';
import { Disk, Machine } from './observation.ts';
import { DeploymentSpec } from './spec.ts';

const SeenDisk = Disk.pick({ name: true, sizeGb: true });
const SeenMachine = Machine.pick({
  name: true,
  power: true,
  cpus: true,
  memoryMb: true,
  addresses: true,
}).extend({
  disks: z.array(SeenDisk),
});

export const Reading = Found.extend({
  machines: z.array(SeenMachine),
  looseDisks: z.array(SeenDisk),
  /** Each answer that Tenure could not read, or that left something open. */
  doubts: z.array(z.string()),
  /** The platform asked for a pause, and nothing was read. */
  retryAfterSeconds: z.number().optional(),
});
export type Reading = z.infer<typeof Reading>;

/** What a trial was given. A recording takes its inputs out of the traffic, and keeps the rest so that it can be replayed. */
export const Trialled = z.object({
  spec: DeploymentSpec,
  size: z.string().optional(),
  inputs: Inputs.optional(),
  run: z.string().optional(),
});
export type Trialled = z.infer<typeof Trialled>;
