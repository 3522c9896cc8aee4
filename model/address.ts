import * as z from 'zod';
import { Text } from './fields.ts';

export function isLoopback(hostname: string): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);
}

const WebAddress = z.url({
  protocol: /^https?$/,
  abort: true,
  error: 'Must be an address such as https://vra.example.com.',
});

/** A password in an address would end up in messages and in the stack's assets. */
export const PublicAddress = WebAddress.refine(
  (url) => !new URL(url).password,
  'Must not hold a password; that belongs in credentials.',
);

export const ProxyAddress = WebAddress.refine(
  (url) => !new URL(url).password,
  'Must not hold a password; that belongs in proxyCredentials.',
);

export const SecureAddress = PublicAddress.refine(
  (url) => new URL(url).protocol === 'https:' || isLoopback(new URL(url).hostname),
  'Must be https; plain http is allowed only on loopback.',
);

const stored = { secret: Text.optional(), env: Text.optional(), file: z.string().min(1).optional() };
const namesOne = (source: object) => Object.keys(source).length === 1;

export const CredentialSource = z
  .strictObject(stored)
  .refine(namesOne, 'Must name exactly one of secret, env or file.');

export const IDENTITY_TOKEN_SECONDS = 300;

/** For a platform that takes AWS's word for who is asking. `audience` is what it expects to be called in that token. */
export function storedOrFederated(audience: string) {
  const federated = z.strictObject({ clientId: Text, audience: Text.default(audience) }).optional();
  return z
    .strictObject({ ...stored, federated })
    .refine(namesOne, 'Must name exactly one of secret, env, file or federated.');
}
export type CredentialSource = z.infer<ReturnType<typeof storedOrFederated>>;
export type Federation = NonNullable<CredentialSource['federated']>;
