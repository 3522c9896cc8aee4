// The parts of the IaaS service's answers that the adapter reads. Its ids are opaque, and not always UUIDs.
import * as z from 'zod';
import { Count } from '../wire.ts';

export const IaasObject = z.object({
  id: z.string(),
  name: z.string().default(''),
  deploymentId: z.string().optional(),
  externalRegionId: z.string().optional(),
  cloudAccountIds: z.array(z.string()).optional(),
  provisioningStatus: z.string().optional(),
  tags: z.array(z.object({ key: z.string(), value: z.string().optional() })).default([]),
});

export const IaasMachine = IaasObject.extend({
  powerState: z.string(),
  address: z.string().optional(),
  customProperties: z.object({ cpuCount: Count, memoryInMB: Count }).catch({}),
});
export type IaasMachine = z.infer<typeof IaasMachine>;

export const BlockDevice = IaasObject.extend({
  capacityInGB: z.number(),
  status: z.string(),
  type: z.string().optional(),
  persistent: z.boolean().default(false),
  customProperties: z.object({ bootOrder: Count }).catch({}),
});
export type BlockDevice = z.infer<typeof BlockDevice>;

export const Tracker = z.object({
  id: z.string(),
  status: z.string(),
  name: z.string().default(''),
  message: z.string().optional(),
  resources: z.array(z.string()).default([]),
  deploymentId: z.string().nullish(),
});
export type Tracker = z.infer<typeof Tracker>;

/** Images and flavors come as one mapping for each region. */
export const Mappings = z.object({
  content: z.array(
    z.object({
      externalRegionId: z.string().optional(),
      mapping: z.record(z.string(), z.object({ cpuCount: Count, memoryInMB: Count })).default({}),
    }),
  ),
});

/** Our marker goes in a tag with this key. */
export const MARKER_TAG = 'tenure-call';

export function markerOn({ tags }: z.infer<typeof IaasObject>): string | undefined {
  return tags.find(({ key }) => key === MARKER_TAG)?.value;
}
