// Reads what the identity provider publishes, by the functions' own network, proxy and certificate authority.
import * as z from 'zod';
import { SecureAddress } from '../../../model/address.ts';
import type { Oidc } from '../../../model/sign-in.ts';
import type { ReadCredentials } from '../../lifecycle/ports/infrastructure.ts';
import { axiosTransport, type Transport } from '../../platforms/transport.ts';

/** Both of a first request's reads fit in the 29 seconds that the API has. */
const TIMEOUT_SECONDS = 5;

const Discovery = z.object({
  issuer: z.string(),
  jwks_uri: SecureAddress,
  token_endpoint: z.url().optional(),
  revocation_endpoint: z.url().optional(),
});
export type Discovery = z.infer<typeof Discovery>;

export class ProviderDocuments {
  private readonly send: Transport;

  constructor(
    private readonly oidc: Oidc,
    readCredentials?: ReadCredentials,
  ) {
    this.send = axiosTransport({ ...oidc, timeoutSeconds: TIMEOUT_SECONDS }, readCredentials);
  }

  async discover(): Promise<Discovery> {
    const url = `${this.oidc.issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
    const { data } = Discovery.safeParse(await this.read(url));
    if (!data) throw new Error(`${url} names no issuer, or no jwks_uri with https`);
    return data;
  }

  /** Throws NoAnswer if nothing answers. */
  async read(url: string): Promise<unknown> {
    const { status, body } = await this.send({ method: 'GET', url, headers: { accept: 'application/json' } });
    if (status !== 200) throw new Error(`${url} answered ${status}`);
    try {
      return JSON.parse(body);
    } catch {
      throw new Error(`${url} did not answer with JSON`);
    }
  }
}
