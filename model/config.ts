import * as z from 'zod';
import { Name, Text, wholeNumber } from './fields.ts';

export function isLoopback(hostname: string): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);
}

const WebAddress = z.url({
  protocol: /^https?$/,
  abort: true,
  error: 'Must be an address such as https://vra.example.com.',
});

/** A password in an address would end up in messages and in the stack's assets. */
const PublicAddress = WebAddress.refine(
  (url) => !new URL(url).password,
  'Must not hold a password; that belongs in credentials.',
);

const PlatformAddress = PublicAddress.refine(
  (url) => new URL(url).protocol === 'https:' || isLoopback(new URL(url).hostname),
  'Must be https; plain http is allowed only on loopback.',
);

const CredentialSource = z
  .strictObject({ secret: Text.optional(), env: Text.optional(), file: z.string().min(1).optional() })
  .refine((source) => Object.keys(source).length === 1, 'Must name exactly one of secret, env or file.');
export type CredentialSource = z.infer<typeof CredentialSource>;

const connection = {
  url: PlatformAddress,
  placement: Text.optional(),
  credentials: CredentialSource,
  caFile: z.string().min(1).optional(),
  proxy: PublicAddress.optional(),
  concurrency: wholeNumber(1, 1000).default(20),
  timeoutSeconds: wholeNumber(1, 120).default(30),
  settleSeconds: wholeNumber(0, 3600).default(30),
};

const EndpointConfig = z.discriminatedUnion('platform', [
  /** VCF Automation 9 needs `org`. */
  z.strictObject({ platform: z.literal('vra8'), ...connection, org: Text.optional() }),
  z.strictObject({
    platform: z.literal('vcd'),
    ...connection,
    // Terraform's provider wants the address with /api, so people have it that way.
    url: PlatformAddress.transform((url) => url.replace(/\/api\/?$/, '')),
    org: Text,
  }),
  z.strictObject({ platform: z.literal('vra7'), ...connection, tenant: Text }),
  z.strictObject({
    platform: z.literal('azure'),
    ...connection,
    url: PlatformAddress.default('https://management.azure.com'),
    loginUrl: PlatformAddress.default('https://login.microsoftonline.com'),
    tenant: Text,
    subscription: Text,
  }),
]);
export type PlatformName = z.infer<typeof EndpointConfig>['platform'];

/** `tenure.yaml` */
export const ConfigFile = z.strictObject({
  endpoints: z
    .record(Name, EndpointConfig)
    .refine((endpoints) => Object.keys(endpoints).length > 0, 'Must have at least one endpoint.'),
  admins: z.array(z.string().min(1)).default([]),
});

/** An endpoint as the functions get it: named, and with the text of its `caFile`. */
export type Endpoint = z.infer<typeof EndpointConfig> & { name: string; ca?: string };

export function orgOf(endpoint: Endpoint): string | undefined {
  return 'org' in endpoint ? endpoint.org : undefined;
}

export interface Config {
  endpoints: Endpoint[];
  admins: string[];
}
