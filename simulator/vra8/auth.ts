import { bodyOf, refuse, type Routes } from './protocol.ts';
import { accounts } from './seed.ts';
import type { Vra } from './state.ts';

const REFRESH_TOKEN_LIFE_MS = 90 * 86_400_000;

/** The two login steps, and the check that every route added after them gets. */
export function addAuthentication(app: Routes, vra: Vra): void {
  const { world } = vra;
  const refreshTokens = new Map<unknown, { user: string; issuedAt: number }>();
  const accessTokens = new Map<unknown, { user: string; issuedAt: number; usedAt: number }>();
  const badLogins = new Map<unknown, number>();

  app.post('/csp/gateway/am/api/login', async (c) => {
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

    const token = `refresh-${world.uuid()}`;
    refreshTokens.set(token, { user: account.username, issuedAt: world.now });
    return c.json({ refresh_token: token });
  });

  app.post('/iaas/api/login', async (c) => {
    const grant = refreshTokens.get((await bodyOf(c)).refreshToken);
    if (!grant || world.now - grant.issuedAt > REFRESH_TOKEN_LIFE_MS) refuse(400, 'Invalid refresh token');
    const token = `access-${world.uuid()}`;
    accessTokens.set(token, { user: grant.user, issuedAt: world.now, usedAt: world.now });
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
    c.set('user', session.user);
    return next();
  });
}
