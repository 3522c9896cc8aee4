// Checks the identity provider's tokens by the rules of API Gateway's JWT authorizer, and says why it refuses one.
import {
  createRemoteJWKSet,
  customFetch,
  errors,
  type JWTPayload,
  jwtVerify,
  type JWTVerifyGetKey,
} from 'jose';
import { messageOf, Refusal } from '../../../model/problem.ts';
import { audienceOf, audiencesIn, type Oidc } from '../../../model/sign-in.ts';
import type { ReadCredentials } from '../../lifecycle/ports/infrastructure.ts';
import { ProviderDocuments } from './discovery.ts';

/** The authorizer takes only RSA, and a token must not depend on who checks it. */
const algorithms = ['RS256', 'RS384', 'RS512'];

export class ProviderTokens {
  private keys?: JWTVerifyGetKey;
  private readonly documents: ProviderDocuments;

  constructor(
    private readonly oidc: Oidc,
    readCredentials?: ReadCredentials,
  ) {
    this.documents = new ProviderDocuments(oidc, readCredentials);
  }

  async claimsOf(token: string): Promise<JWTPayload> {
    const { issuer, audience } = this.oidc;
    // Found at first need, so that the service starts while the provider is down.
    const keyFor: JWTVerifyGetKey = async (...args) => (this.keys ??= await this.discoverKeys())(...args);
    const rules = { issuer, algorithms, requiredClaims: ['sub', 'exp'] };
    const { payload } = await jwtVerify(token, keyFor, rules).catch((error: unknown) => {
      throw this.refusalFor(error);
    });

    const audiences = audiencesIn(payload);
    if (audiences.includes(audienceOf(this.oidc))) return payload;
    throw new Refusal(
      'unauthenticated',
      `The token is for ${audiences.join(', ') || 'nobody'}, but oidc.${audience ? 'audience' : 'clientId'} is ${audienceOf(this.oidc)}.`,
    );
  }

  private async discoverKeys(): Promise<JWTVerifyGetKey> {
    return createRemoteJWKSet(new URL((await this.documents.discover()).jwks_uri), {
      [customFetch]: async (url) => Response.json(await this.documents.read(url)),
    });
  }

  private refusalFor(error: unknown): Refusal {
    const { issuer } = this.oidc;
    // The token may be good, so a client must not take this for the end of its login.
    if (!(error instanceof errors.JOSEError) || error instanceof errors.JWKSInvalid)
      return new Refusal(
        'provider-unavailable',
        `Tenure cannot read the keys of ${issuer}, so it can check no token: ${messageOf(error)}.`,
      );
    return new Refusal('unauthenticated', whyRefused(error, issuer));
  }
}

function whyRefused(error: errors.JOSEError, issuer: string): string {
  if (error instanceof errors.JWTExpired) return 'The token has expired.';
  if (!(error instanceof errors.JWTClaimValidationFailed))
    return `The bearer token is missing, or is not a JWT that ${issuer} has signed with RSA.`;
  return error.claim === 'iss'
    ? `The token’s issuer is ${String(error.payload.iss)}, but oidc.issuer is ${issuer}.`
    : `The token is not valid: ${error.message}.`;
}
