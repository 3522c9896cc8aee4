// In which order a deployment's machines start and stop, and how they may be stopped.
import * as z from 'zod';
import { Duration, secondsIn } from './duration.ts';
import { MOST_MACHINES, Text } from './fields.ts';

export const Shutdown = z.enum(['graceful-then-force', 'graceful-only']);

/** As a spec gives them. */
export const orderFields = {
  /** Names or components. It starts after these, and stops before them. */
  dependsOn: z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(Text).max(MOST_MACHINES))
    .optional(),
  /** What depends on it starts this long after it runs. */
  startDelay: Duration.refine(
    (delay) => secondsIn(delay) <= secondsIn('1d'),
    'Must be at most a day.',
  ).optional(),
  shutdown: Shutdown.optional(),
};
export const orderSettings = ['dependsOn', 'startDelay', 'shutdown'] as const;

/** Names are kept as they were given, so that a component's order also holds for the machines that it gains. */
export const OrderEntry = z.object({
  name: z.string(),
  dependsOn: z.array(z.string()).optional(),
  startDelay: z.string().optional(),
  shutdown: Shutdown.optional(),
});
export type OrderEntry = z.infer<typeof OrderEntry>;
