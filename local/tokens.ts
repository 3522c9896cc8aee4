import { hkdfSync } from 'node:crypto';
import { jwtVerify, type JWTPayload, SignJWT } from 'jose';
import { ProviderTokens } from '../functions/handlers/identity/tokens.ts';
import type { Oidc } from '../model/sign-in.ts';
import { readLocalCredentials } from './credentials.ts';

/** Issues tokens that last as long as the data folder's key, and takes those and the identity provider's. */
export class Tokens {
  private readonly signingKey: Uint8Array;
  private readonly provider?: ProviderTokens;

  constructor(key: Buffer, oidc?: Oidc) {
    this.provider = oidc && new ProviderTokens(oidc, readLocalCredentials);
    this.signingKey = new Uint8Array(hkdfSync('sha256', key, '', 'tokens', 32));
  }

  issue(user: string, groups: string[]): Promise<string> {
    return new SignJWT({ groups })
      .setSubject(user)
      .setProtectedHeader({ alg: 'HS256' })
      .sign(this.signingKey);
  }

  async claimsOf(token: string): Promise<JWTPayload | undefined> {
    const verified = await jwtVerify(token, this.signingKey, { algorithms: ['HS256'] }).catch(
      () => undefined,
    );
    return verified?.payload ?? this.provider?.claimsOf(token);
  }
}
