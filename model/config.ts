import * as z from 'zod';
import { CredentialSource, PublicAddress, SecureAddress } from './address.ts';
import { AwsSettings } from './aws.ts';
import { Term } from './duration.ts';
import { Name, Text, wholeNumber } from './fields.ts';
import { LeasePolicy } from './lease.ts';
import { Channels, Mail, recipientOf } from './notices.ts';
import { Oidc } from './sign-in.ts';

const connection = {
  url: SecureAddress,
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
    url: SecureAddress.transform((url) => url.replace(/\/api\/?$/, '')),
    org: Text,
  }),
  z.strictObject({ platform: z.literal('vra7'), ...connection, tenant: Text }),
  z.strictObject({
    platform: z.literal('azure'),
    ...connection,
    url: SecureAddress.default('https://management.azure.com'),
    loginUrl: SecureAddress.default('https://login.microsoftonline.com'),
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
  refreshEvery: Term.default('1h'),
  lease: LeasePolicy.prefault({}),
  notify: Channels.default([]),
  mail: Mail.optional(),
  oidc: Oidc.optional(),
  aws: AwsSettings.optional(),
});

/** An endpoint as the functions get it: named, and with the text of its `caFile`. */
export type Endpoint = z.infer<typeof EndpointConfig> & { name: string; ca?: string };

export function orgOf(endpoint: Endpoint): string | undefined {
  return 'org' in endpoint ? endpoint.org : undefined;
}

export type Config = Omit<z.infer<typeof ConfigFile>, 'endpoints'> & { endpoints: Endpoint[] };

export function hasChannels({ notify, mail }: Config): boolean {
  return notify.length > 0 || mail !== undefined;
}

/** Where credentials are read from, by the setting that names each. */
export function credentialSources({ endpoints, notify, mail }: Config) {
  const ofChannels = notify
    .map(recipientOf)
    .flatMap(({ kind, address }, index) =>
      typeof address === 'string' ? [] : [{ path: `notify[${index}].${kind}`, source: address }],
    );
  return {
    platforms: endpoints.map(({ name, credentials }) => ({
      path: `endpoints.${name}.credentials`,
      source: credentials,
    })),
    channels: [
      ...ofChannels,
      ...(mail?.credentials ? [{ path: 'mail.credentials', source: mail.credentials }] : []),
    ],
  };
}

/** The address that email comes from. Nothing, if none is sent. */
export function senderOf({ notify, mail }: Config): string | undefined {
  return mail?.from ?? notify.find(({ email }) => email)?.email;
}
