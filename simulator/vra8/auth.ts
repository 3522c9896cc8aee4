import { bodyOf, refuse, type Routes } from './protocol.ts';
import { accounts, apiToken, orgName } from './seed.ts';
import type { Vra } from './state.ts';

const REFRESH_TOKEN_LIFE_MS = 90 * 86_400_000;

/** The logins of both releases, and the check that every route added after them gets. */
export function addAuthentication(app: Routes, vra: Vra): void {
  const { world } = vra;
  const refreshTokens = new Map<unknown, { user: string; issuedAt: number }>();
  const accessTokens = new Map<unknown, { user: string; issuedAt: number; usedAt: number }>();
  const badLogins = new Map<unknown, number>();

  // It never lapses with age.
  refreshTokens.set(apiToken, { user: accounts.tenure.username, issuedAt: Infinity });

  function onlyOn(release: '8' | '9'): void {
    if (vra.switches.release !== release) refuse(404, 'Not found.');
  }

  function newRefreshToken(user: string): string {
    const token = `refresh-${world.uuid()}`;
    refreshTokens.set(token, { user, issuedAt: world.now });
    return token;
  }

  function redeem(refreshToken: unknown): { token: string; user: string } {
    const grant = refreshTokens.get(refreshToken);
    if (!grant || world.now - grant.issuedAt > REFRESH_TOKEN_LIFE_MS) refuse(400, 'Invalid refresh token');
    const token = `access-${world.uuid()}`;
    accessTokens.set(token, { user: grant.user, issuedAt: world.now, usedAt: world.now });
    return { token, user: grant.user };
  }

  app.get('/automation/config.json', (c) => {
    if (vra.switches.release === '8' && vra.switches.redirectsUnknownPaths) return c.redirect('/login');
    onlyOn('9');
    return c.json({ applicationVersion: btoa('VCF Automation 9.0.0.0.24701403') });
  });

  app.post('/tm/oauth/tenant/:org/token', async (c) => {
    onlyOn('9');
    if (c.req.param('org') !== orgName) refuse(400, 'Unknown organization.');
    const form = await c.req.parseBody();
    if (form.grant_type !== 'refresh_token') refuse(400, 'Unsupported grant type.');
    const { token, user } = redeem(form.refresh_token);
    const answer = { access_token: token, token_type: 'Bearer' };
    if (!vra.switches.rotatesRefreshToken) return c.json(answer);
    refreshTokens.delete(form.refresh_token);
    return c.json({ ...answer, refresh_token: newRefreshToken(user) });
  });

  app.post('/csp/gateway/am/api/login', async (c) => {
    onlyOn('8');
    const { username, password } = await bodyOf(c);
    const { wrongPasswordStatus, badLoginsToLock } = vra.switches;
    const failures = badLogins.get(username) ?? 0;
    if (failures >= badLoginsToLock) refuse(wrongPasswordStatus, 'The account is locked.');
    const account = Object.values(accounts).find(
      (known) => known.username === username && known.password === password,
    );
    badLogins.set(username, account ? 0 : failures + 1);
    if (!account) refuse(wrongPasswordStatus, 'Invalid username or password');
    if (c.req.query('access_token') === undefined)
      refuse(400, 'The access_token flag is needed for a refresh token.');
    return c.json({ refresh_token: newRefreshToken(account.username) });
  });

  app.post('/iaas/api/login', async (c) => {
    onlyOn('8');
    const { token } = redeem((await bodyOf(c)).refreshToken);
    return c.json({ tokenType: 'Bearer', token });
  });

  app.use(async (c, next) => {
    const { tokenLifeMs, tokenIdleMs, lapsedTokenStatus } = vra.switches;
    const session = accessTokens.get(/^Bearer (.+)$/.exec(c.req.header('authorization') ?? '')?.[1]);
    if (!session) return c.body(null, 401);
    if (world.now - session.issuedAt > tokenLifeMs || world.now - session.usedAt > tokenIdleMs) {
      const notFound = {
        path: '/session-service/api/sessions/groups',
        status: 404,
        error: 'Not Found',
        message: 'Token not found',
      };
      return lapsedTokenStatus === 404 ? c.json(notFound, 404) : c.body(null, 401);
    }
    session.usedAt = world.now;
    const isCatalogOnly = vra.switches.catalogOnly && session.user === accounts.tenure.username;
    const service = c.req.path.split('/')[1] ?? '';
    const closed = [
      'iaas',
      'blueprint',
      ...(vra.switches.projectServiceRefusesCatalogUsers ? ['project-service'] : []),
    ];
    if (isCatalogOnly && closed.includes(service)) refuse(403, 'forbidden');
    if (service === 'iaas' && vra.switches.organizationType === 'all-apps') refuse(404, 'Not found.');
    c.set('user', session.user);
    return next();
  });
}
