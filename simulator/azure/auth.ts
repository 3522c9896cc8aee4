// Microsoft Entra's token service, for client credentials.
import { Hono } from 'hono';
import { denialOf } from './assertions.ts';
import { ArmError } from './refusal.ts';
import { application, tenant } from './seed.ts';
import type { Cloud } from './state.ts';

export class Identity {
  readonly routes = new Hono();
  private readonly expiries = new Map<string, number>();

  constructor(
    private readonly cloud: Cloud,
    installation: string,
  ) {
    // Resource Manager serves this without a token, to tell a client how to get one.
    this.routes.get('/metadata/endpoints', (c) => {
      const { origin } = new URL(c.req.url);
      const audiences = [`https://management.simulator.invalid/${installation}`];
      return c.json({ resourceManager: `${origin}/`, authentication: { loginEndpoint: origin, audiences } });
    });
    this.routes.get('/:tenant/v2.0/.well-known/openid-configuration', (c) => {
      const base = `${new URL(c.req.url).origin}/${tenant}`;
      return c.json({
        token_endpoint: `${base}/oauth2/v2.0/token`,
        authorization_endpoint: `${base}/oauth2/v2.0/authorize`,
        end_session_endpoint: `${base}/oauth2/v2.0/logout`,
        issuer: `${base}/v2.0`,
        jwks_uri: `${base}/discovery/v2.0/keys`,
      });
    });
    this.routes.post('/:tenant/oauth2/v2.0/token', async (c) =>
      this.issue(c.req.param('tenant'), new URLSearchParams(await c.req.text()), c.req.url),
    );
  }

  check(authorization: string | null): void {
    const expiry = this.expiries.get(/^Bearer (.+)$/.exec(authorization ?? '')?.[1] ?? '');
    if (expiry === undefined)
      throw new ArmError(401, 'InvalidAuthenticationToken', 'The access token is invalid.');
    if (expiry <= this.cloud.world.now)
      throw new ArmError(401, 'ExpiredAuthenticationToken', 'The access token has expired.');
  }

  private async issue(asked: string, form: URLSearchParams, address: string): Promise<Response> {
    const deny = (status: number, error: string, code: number, why: string) =>
      Response.json(
        { error, error_description: `AADSTS${code}: ${why}\r\nTrace ID: 0`, error_codes: [code] },
        { status },
      );
    if (asked !== tenant) return deny(400, 'invalid_request', 90_002, 'Tenant not found.');
    if (form.get('grant_type') !== 'client_credentials')
      return deny(400, 'unsupported_grant_type', 70_003, 'The grant type is not supported.');
    if (!form.get('scope')?.includes('/.default'))
      return deny(400, 'invalid_scope', 1_002_012, 'The scope must end in /.default.');
    if (form.get('client_id') !== application.clientId)
      return deny(400, 'unauthorized_client', 700_016, 'The application was not found in the directory.');
    if (form.has('client_assertion')) {
      const denial = await denialOf(this.cloud, form, address);
      if (denial) return deny(401, 'invalid_client', ...denial);
    } else if (form.get('client_secret') !== application.clientSecret) {
      return deny(401, 'invalid_client', 7_000_215, 'Invalid client secret provided.');
    }

    const { world, switches } = this.cloud;
    const token = world.uuid();
    this.expiries.set(token, world.now + switches.tokenLifeMs);
    return Response.json({
      token_type: 'Bearer',
      expires_in: Math.floor(switches.tokenLifeMs / 1000),
      access_token: token,
    });
  }
}
