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

export const SecureAddress = PublicAddress.refine(
  (url) => new URL(url).protocol === 'https:' || isLoopback(new URL(url).hostname),
  'Must be https; plain http is allowed only on loopback.',
);

export const CredentialSource = z
  .strictObject({ secret: Text.optional(), env: Text.optional(), file: z.string().min(1).optional() })
  .refine((source) => Object.keys(source).length === 1, 'Must name exactly one of secret, env or file.');
export type CredentialSource = z.infer<typeof CredentialSource>;
