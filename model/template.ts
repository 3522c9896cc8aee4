import * as z from 'zod';
import { Inputs, Text } from './fields.ts';

/** Azure's own limit. */
export const LARGEST_TEMPLATE_BYTES = 4 * 1024 * 1024;

const Entry = z.union([
  z.object({ value: z.json() }).transform(({ value }) => value),
  z.object({ reference: z.json() }),
]);

/** An azuredeploy.parameters.json, as plain values. A reference to a key vault stays as it is. */
export const ParametersFile = z
  .object({ parameters: z.record(z.string(), Entry) })
  .transform(({ parameters }): Inputs => parameters);

/** Plain values, or all that a parameters file holds. */
const Parameters = z.preprocess((given) => {
  const isFile =
    typeof given === 'object' && given !== null && ('$schema' in given || 'contentVersion' in given);
  return (isFile ? ParametersFile.safeParse(given).data : undefined) ?? given;
}, Inputs);

export const TemplateSpec = z.strictObject({
  content: Inputs.refine(
    (content) => new TextEncoder().encode(JSON.stringify(content)).length <= LARGEST_TEMPLATE_BYTES,
    'The template is larger than the limit of 4 MiB.',
  ),
  parameters: Parameters.optional(),
  /** Names or ids of what exists already and may be overwritten. Tenure never deletes these. */
  borrow: z
    .array(z.union([Text, z.string().regex(/^\//).max(1000)]))
    .max(800)
    .optional(),
});
export type TemplateSpec = z.infer<typeof TemplateSpec>;
