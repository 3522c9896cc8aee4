// What `tenure doctor` finds out about an endpoint.
import * as z from 'zod';

/** In the order in which they are made. Each needs the one before it. */
export const PlatformCheck = z.enum(['dns', 'connection', 'tls', 'login', 'version', 'placement', 'rights']);
export type PlatformCheck = z.infer<typeof PlatformCheck>;

/** The last is about Tenure's own records, and is made whatever became of the others. */
export const CheckName = z.enum([...PlatformCheck.options, 'records']);
export type CheckName = z.infer<typeof CheckName>;

export const Finding = z.object({
  name: CheckName,
  status: z.enum(['passed', 'failed', 'skipped']),
  detail: z.string(),
  /** How to mend a failure. */
  remedy: z.string().optional(),
});
export type Finding = z.infer<typeof Finding>;

export const EndpointCheck = z.object({ endpoint: z.string(), ok: z.boolean(), checks: z.array(Finding) });
export type EndpointCheck = z.infer<typeof EndpointCheck>;
