// What an endpoint's machines cost.
import * as z from 'zod';
import { alsoWrittenAs, Text } from './fields.ts';

export const HOURS_IN_A_MONTH = 730;

const Price = z
  .preprocess(
    (value) => (typeof value === 'string' && /^\s*\d*\.?\d+\s*$/.test(value) ? Number(value) : value),
    z
      .number({ error: 'Must be a number with a decimal point and no currency, such as 0.02.' })
      .min(0)
      .max(1e9),
  )
  .meta(alsoWrittenAs({ type: 'string' }));

export const Rates = z.strictObject({
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z]{3}$/, 'Must be a currency’s three letters, such as EUR or USD.'),
  cpuHour: Price.default(0),
  memoryGbHour: Price.default(0),
  diskGbMonth: Price.default(0),
  /** The price for an hour of a machine of each named size, in place of that of its CPUs and memory. */
  sizes: z.record(Text, Price).optional(),
});
export type Rates = z.infer<typeof Rates>;
