import * as z from 'zod';

const Value = z.string().min(1);

/** The variables that every function reads. The stack and `tenure local` both set exactly these. */
export const Environment = z.object({
  TENURE_TABLE: Value,
  TENURE_BUS: Value,
  TENURE_KEY: Value,
  TENURE_PROVISION: Value,
  TENURE_DAY2: Value,
  TENURE_TEARDOWN: Value,
  TENURE_ROLLOUT: Value,
  TENURE_NOTIFY: Value,
  TENURE_REFRESH: Value,
  TENURE_DEAD_LETTERS: Value,
  /** The API's address, for hooks to call back at. Only the step needs it. */
  TENURE_URL: Value.optional(),
  /** The web console's address, where there is one. Only notify needs it. */
  TENURE_CONSOLE: Value.optional(),
});
export type Environment = z.infer<typeof Environment>;
