// What a new machine's guest is told at its first start.
import * as z from 'zod';
import { Flag, Text } from './fields.ts';

const MOST_PROPERTIES = 100;

/** Guest properties on vCD, and custom properties on vRA 8. */
export const Properties = z
  .record(Text, z.string().max(48 * 1024))
  .refine((given) => Object.keys(given).length <= MOST_PROPERTIES, `Give at most ${MOST_PROPERTIES}.`);

export const Customization = z.strictObject({ enabled: Flag.optional() });
