// The identity provider, as a public client sees it: the authorization code flow with PKCE, and the device flow.
import { decodeJwt } from 'jose/jwt/decode';
import * as oidc from 'openid-client';
import { messageOf } from '../model/problem.ts';
import { audiencesIn, type SignIn } from '../model/sign-in.ts';

/** A token comes straight from the provider, and the API checks its times by a clock that is right. */
const CLOCK_TOLERANCE_SECONDS = 86_400;

export interface Grant {
  token: string;
  /** In milliseconds since 1970, by this machine's clock. */
  expiresAt: number;
  refreshToken?: string;
  /** Tells the provider whose session to end. */
  idToken?: string;
}

/** What ties the provider's answer to our request. It is plain data, since a page has to store it meanwhile. */
export interface Checks {
  pkceCodeVerifier: string;
  expectedState: string;
  expectedNonce: string;
}

/** The provider has not said no, so the same may work later. */
export class ProviderUnavailable extends Error {}

export class Provider {
  private constructor(
    private readonly signIn: SignIn,
    private readonly client: oidc.Configuration,
  ) {}

  static async discover(signIn: SignIn, timeoutSeconds?: number): Promise<Provider> {
    const issuer = new URL(signIn.issuer);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Marked only to stand out. SignIn allows http only on loopback.
    const execute = issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
    const client = { [oidc.clockTolerance]: CLOCK_TOLERANCE_SECONDS };
    const found = oidc.discovery(issuer, signIn.clientId, client, oidc.None(), {
      execute,
      timeout: timeoutSeconds,
    });
    return new Provider(signIn, await explained(signIn, found));
  }

  /** The address to send the person to, and what to check the one that they come back to against. */
  async begin(redirectUri: string): Promise<{ address: URL; checks: Checks }> {
    const { scopes, parameters } = this.signIn;
    const [verifier, state, nonce] = [oidc.randomPKCECodeVerifier(), oidc.randomState(), oidc.randomNonce()];
    const address = oidc.buildAuthorizationUrl(this.client, {
      ...parameters,
      redirect_uri: redirectUri,
      scope: scopes.join(' '),
      ...(await challengeFor(verifier)),
      state,
      nonce,
    });
    return { address, checks: { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce } };
  }

  finish(callback: URL, checks: Checks): Promise<Grant> {
    return this.grantOf(oidc.authorizationCodeGrant(this.client, callback, checks));
  }

  /** For a machine with no browser. The grant comes once the person has entered the code somewhere else. */
  async beginOnDevice(): Promise<{ address: string; code: string; finish: () => Promise<Grant> }> {
    const { issuer, scopes, parameters, provider } = this.signIn;
    if (!this.client.serverMetadata().device_authorization_endpoint)
      throw new Error(
        `${issuer} offers no sign-in by device code. Use --no-browser, and forward the redirect’s port to this machine.`,
      );
    // A Keycloak client that requires PKCE requires it here too, though the device flow has none.
    const verifier = provider === 'keycloak' ? oidc.randomPKCECodeVerifier() : undefined;
    const { prompt, ...more } = parameters;
    const request = { ...more, scope: scopes.join(' '), ...(verifier && (await challengeFor(verifier))) };
    const begun = await explained(this.signIn, oidc.initiateDeviceAuthorization(this.client, request));
    return {
      address: begun.verification_uri_complete ?? begun.verification_uri,
      code: begun.user_code,
      finish: () =>
        this.grantOf(
          oidc.pollDeviceAuthorizationGrant(this.client, begun, verifier ? { code_verifier: verifier } : {}),
        ),
    };
  }

  async refresh(refreshToken: string): Promise<Grant> {
    const grant = await this.grantOf(oidc.refreshTokenGrant(this.client, refreshToken));
    return { ...grant, refreshToken: grant.refreshToken ?? refreshToken };
  }

  /** Not every provider offers it. */
  async revoke(refreshToken: string): Promise<void> {
    if (this.client.serverMetadata().revocation_endpoint)
      await explained(this.signIn, oidc.tokenRevocation(this.client, refreshToken));
  }

  /** Where a browser ends its session at the provider, if that offers it. */
  signOutAddress({ idToken }: Grant, returnTo: string): URL | undefined {
    if (!this.client.serverMetadata().end_session_endpoint) return undefined;
    // https://docs.aws.amazon.com/cognito/latest/developerguide/logout-endpoint.html
    if (this.signIn.provider === 'cognito')
      return oidc.buildEndSessionUrl(this.client, { logout_uri: returnTo });
    return oidc.buildEndSessionUrl(this.client, {
      post_logout_redirect_uri: returnTo,
      ...(idToken && { id_token_hint: idToken }),
    });
  }

  private async grantOf(exchange: Promise<oidc.TokenEndpointResponse>): Promise<Grant> {
    const { issuer, token: kind } = this.signIn;
    const answer = await explained(this.signIn, exchange);
    const token = kind === 'id' ? answer.id_token : answer.access_token;
    if (token?.split('.').length !== 3)
      throw new Error(`${issuer} gave no ${kind} token that is a JWT. Check oidc.audience and oidc.scopes.`);
    const claims = decodeJwt(token);
    checkFit(this.signIn, claims);
    // Counted from now, since this machine's clock may be wrong. Entra ID dates its tokens five minutes back.
    const { exp = 0, iat = Date.now() / 1000 } = claims;
    const expiresAt = Date.now() + Math.min(exp - iat, answer.expires_in ?? Infinity) * 1000;
    return { token, expiresAt, refreshToken: answer.refresh_token, idToken: answer.id_token };
  }
}

async function challengeFor(verifier: string) {
  return { code_challenge: await oidc.calculatePKCECodeChallenge(verifier), code_challenge_method: 'S256' };
}

/** API Gateway would refuse such a token with no more than "Unauthorized". */
function checkFit({ issuer, audience }: SignIn, claims: Record<string, unknown>): void {
  if (claims.iss !== issuer)
    throw new Error(`The token’s issuer is ${String(claims.iss)}, but oidc.issuer is ${issuer}.`);
  const audiences = audiencesIn(claims);
  if (audience && !audiences.includes(audience))
    throw new Error(
      `The token is for ${audiences.join(', ') || 'nobody'}, but oidc.audience is ${audience}.`,
    );
}

/** The library's own messages are general, and keep the provider's words in other fields. */
async function explained<Result>({ issuer }: SignIn, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    const isRefusal =
      error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError;
    const { cause } = error as Error;
    const message = isRefusal
      ? `${issuer} refused: ${error.error_description ?? error.error}`
      : `${issuer} cannot be used: ${messageOf(cause instanceof Error ? cause : error)}${ifUntrusted(cause)}`;
    throw new (isRefusal ? Error : ProviderUnavailable)(message, { cause: error });
  }
}

/** Node does not read the machine's own authorities, so a provider that the browser trusts can still fail here. */
function ifUntrusted(cause: unknown): string {
  const { code } = (cause ?? {}) as { code?: unknown };
  return /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(String(code))
    ? '. If your company signed its certificate, set NODE_EXTRA_CA_CERTS to the authority’s PEM file.'
    : '';
}
