// Checks the identity provider's tokens as API Gateway's JWT authorizer does.
import { createRemoteJWKSet, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import * as z from 'zod';
import { SecureAddress } from '../model/address.ts';
import { messageOf, Refusal } from '../model/problem.ts';
import { audienceOf, type Oidc } from '../model/sign-in.ts';

/** The authorizer takes only RSA, and what works here must work there. */
const algorithms = ['RS256', 'RS384', 'RS512'];
const DISCOVERY_TIMEOUT_MS = 10_000;

const Discovery = z.object({ jwks_uri: SecureAddress });

export class ProviderTokens {
  private keys?: JWTVerifyGetKey;

  constructor(private readonly oidc: Oidc) {}

  async claimsOf(token: string): Promise<JWTPayload | undefined> {
    const { issuer } = this.oidc;
    // Found at first need, so that the service starts while the provider is down.
    const keyFor: JWTVerifyGetKey = async (...args) => (this.keys ??= await this.discoverKeys())(...args);
    try {
      const { payload } = await jwtVerify(token, keyFor, {
        issuer,
        algorithms,
        requiredClaims: ['sub', 'exp'],
      });
      // Cognito's access tokens have no aud.
      return [payload.aud ?? payload.client_id].flat().includes(audienceOf(this.oidc)) ? payload : undefined;
    } catch (error) {
      if (error instanceof errors.JOSEError && !(error instanceof errors.JWKSTimeout)) return undefined;
      throw new Refusal('unauthenticated', `The keys of ${issuer} cannot be read: ${messageOf(error)}`);
    }
  }

  private async discoverKeys(): Promise<JWTVerifyGetKey> {
    const address = `${this.oidc.issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
    const response = await fetch(address, { signal: AbortSignal.timeout(DISCOVERY_TIMEOUT_MS) });
    const { data } = Discovery.safeParse(await response.json().catch(() => undefined));
    if (!data) throw new Error(`${address} answered ${response.status}, and names no jwks_uri.`);
    return createRemoteJWKSet(new URL(data.jwks_uri));
  }
}
