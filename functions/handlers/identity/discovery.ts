// Reads what the identity provider publishes, by the functions' own network, proxy and certificate authority.
import * as z from 'zod';
import { SecureAddress } from '../../../model/address.ts';
import type { Oidc } from '../../../model/sign-in.ts';
import { axiosTransport } from '../../platforms/transport.ts';

/** Both of a first request's reads fit in the 29 seconds that the API has. */
const TIMEOUT_SECONDS = 5;

const Discovery = z.object({
  issuer: z.string(),
  jwks_uri: SecureAddress,
  token_endpoint: z.url().optional(),
  revocation_endpoint: z.url().optional(),
});
export type Discovery = z.infer<typeof Discovery>;

/** Throws NoAnswer if nothing answers. */
export async function readPublished({ ca, proxy }: Oidc, url: string): Promise<unknown> {
  const send = axiosTransport({ ca, proxy, timeoutSeconds: TIMEOUT_SECONDS });
  const { status, body } = await send({ method: 'GET', url, headers: { accept: 'application/json' } });
  if (status !== 200) throw new Error(`${url} answered ${status}`);
  try {
    return JSON.parse(body);
  } catch {
    throw new Error(`${url} did not answer with JSON`);
  }
}

export async function discover(oidc: Oidc): Promise<Discovery> {
  const url = `${oidc.issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const { data } = Discovery.safeParse(await readPublished(oidc, url));
  if (!data) throw new Error(`${url} names no issuer, or no jwks_uri with https`);
  return data;
}
