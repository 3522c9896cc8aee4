import { hkdfSync } from 'node:crypto';
import { jwtVerify, type JWTPayload, SignJWT } from 'jose';

/** Stands in for an identity provider. Its tokens last as long as the data folder's key. */
export class Tokens {
  private readonly signingKey: Uint8Array;

  constructor(key: Buffer) {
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
    return verified?.payload;
  }
}
