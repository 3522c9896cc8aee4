// What `tenure doctor` finds out about the installation, and about an endpoint.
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

/** Of a check with any name. */
export type AnyFinding<Name extends string = string> = Omit<Finding, 'name'> & { name: Name };

const finding =
  (status: Finding['status']) =>
  <Name extends string>(name: Name, detail: string, remedy?: string): AnyFinding<Name> => ({
    name,
    status,
    detail,
    remedy,
  });
export const [passed, failed, skipped] = [finding('passed'), finding('failed'), finding('skipped')];

export const EndpointCheck = z.object({ endpoint: z.string(), ok: z.boolean(), checks: z.array(Finding) });
export type EndpointCheck = z.infer<typeof EndpointCheck>;

export const InstallationFinding = Finding.extend({
  name: z.enum(['issuer', 'keys', 'origins', 'claims', 'network', 'lambda', 'ses', 'console']),
});
export type InstallationFinding = z.infer<typeof InstallationFinding>;

export const InstallationCheck = z.object({
  version: z.string(),
  ok: z.boolean(),
  checks: z.array(InstallationFinding),
  /** The web console's own name, which only a client can tell to be reachable. */
  consoleDomain: z.string().optional(),
});
export type InstallationCheck = z.infer<typeof InstallationCheck>;
