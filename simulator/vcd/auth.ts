import type { Account } from './entities.ts';
import { linkTo, mediaType, urnOf } from './links.ts';
import { answer, answerPage, type Call, type Routes } from './protocol.ts';
import { refuse } from './refusal.ts';
import { accounts, API_TOKEN, FIRST_SERVICE_TOKEN, org, PROVIDER_API_TOKEN, seeded } from './seed.ts';
import type { Vcd } from './state.ts';
import { element, Href, type Xml } from './xml.ts';

const ACCESS_TOKEN = 'x-vmware-vcloud-access-token';
const LEGACY_TOKEN = 'x-vcloud-authorization';
const SESSIONS = '/cloudapi/1.0.0/sessions';

function unauthorized(): never {
  refuse(401, 'UNAUTHORIZED', 'Unauthorized');
}

/** The ways to log in, and the check that every route added after them gets. */
export function addAuthentication(app: Routes, vcd: Vcd): void {
  const { world } = vcd;
  const sessions = new Map<string, { user: Account; issuedAt: number; usedAt: number }>();
  const badLogins = new Map<Account, number>();
  let serviceToken = FIRST_SERVICE_TOKEN;

  function openSession(user: Account): string {
    const token = `access-${world.uuid()}`;
    sessions.set(token, { user, issuedAt: world.now, usedAt: world.now });
    return token;
  }

  function logIn(
    c: Call,
    header: string,
    isWelcome: (user: Account) => boolean,
    respond: typeof sessionJson,
  ) {
    const basic = /^Basic (.+)$/i.exec(c.req.header('authorization') ?? '')?.[1] ?? '';
    const [, name, orgName, password] =
      /^([^:]+)@([^:@]+):(.*)$/s.exec(Buffer.from(basic, 'base64').toString()) ?? [];
    const user = Object.values<Account>(accounts).find(
      (known) => known.name === name && known.org.name.toLowerCase() === orgName?.toLowerCase(),
    );
    if (!user || !isWelcome(user)) unauthorized();
    const failures = badLogins.get(user) ?? 0;
    const isAccepted = failures < vcd.switches.badLoginsToLock && user.password === password;
    badLogins.set(user, isAccepted ? 0 : failures + 1);
    if (!isAccepted) unauthorized();
    const response = respond(c, user);
    response.headers.set(header, openSession(user));
    return response;
  }

  app.post(SESSIONS, (c) => logIn(c, ACCESS_TOKEN, (user) => user.org === org, sessionJson));
  app.post(`${SESSIONS}/provider`, (c) => logIn(c, ACCESS_TOKEN, (user) => user.org !== org, sessionJson));
  app.post('/api/sessions', (c) => logIn(c, LEGACY_TOKEN, () => true, sessionXml));

  app.on('POST', ['/oauth/tenant/:org/token', '/oauth/provider/token'], async (c) => {
    // API tokens came with 10.3.1.
    if (!vcd.switches.versions.some((version) => Number(version) >= 36.1)) return c.notFound();
    const isForm = c.req.header('content-type')?.startsWith('application/x-www-form-urlencoded');
    const form = new URLSearchParams(isForm ? await c.req.text() : '');
    if (form.get('grant_type') !== 'refresh_token') return c.json({ error: 'unsupported_grant_type' }, 400);
    const given = form.get('refresh_token');
    const isService = given === serviceToken;
    const tokens = new Map<string | null, Account>([
      [serviceToken, accounts.service],
      [API_TOKEN, accounts.tenure],
      [PROVIDER_API_TOKEN, accounts.provider],
    ]);
    const user = tokens.get(given);
    if (
      !user ||
      c.req.path.toLowerCase() !== `/oauth/${user.org === org ? `tenant/${org.name}` : 'provider'}/token`
    )
      return c.json({ error: 'invalid_grant', error_description: 'Invalid refresh token' }, 400);
    if (isService) serviceToken = `service-${world.uuid()}`;
    return c.json({
      access_token: openSession(user),
      token_type: 'Bearer',
      expires_in: Math.floor(vcd.switches.sessionLifeMs / 1000),
      refresh_token: isService ? serviceToken : null,
    });
  });

  app.on('ALL', ['/api/*', '/cloudapi/*'], (c, next) => {
    const { sessionLifeMs, sessionIdleMs } = vcd.switches;
    if (!tokenOf(c)) refuse(403, 'ACCESS_TO_RESOURCE_IS_FORBIDDEN', 'Access is forbidden');
    const session = sessions.get(tokenOf(c));
    if (
      !session ||
      world.now - session.issuedAt > sessionLifeMs ||
      world.now - session.usedAt > sessionIdleMs
    )
      unauthorized();
    session.usedAt = world.now;
    c.set('user', session.user);
    return next();
  });

  app.get(`${SESSIONS}/current`, (c) => sessionJson(c, c.var.user));
  app.get('/cloudapi/1.0.0/roles/:urn/rights', (c) => {
    if (!vcd.isAdministrator(c.var.user))
      refuse(403, 'ACCESS_TO_RESOURCE_IS_FORBIDDEN', 'This operation is denied.');
    const rights = ['General: Administrator Control', 'General: Administrator View', 'vApp: Delete'];
    return answerPage(
      c,
      rights.map((name) => ({ name, id: urnOf(seeded('right', name)) })),
    );
  });
  app.get('/api/session', (c) => sessionXml(c, c.var.user));
  app.on('DELETE', [SESSIONS, `${SESSIONS}/:which`, '/api/session', '/api/sessions'], (c) => {
    sessions.delete(tokenOf(c));
    return c.body(null, 204);
  });
}

function tokenOf(c: Call): string {
  return /^Bearer (.+)$/i.exec(c.req.header('authorization') ?? '')?.[1] ?? c.req.header(LEGACY_TOKEN) ?? '';
}

function roleOf({ var: { vcd } }: Call, user: Account): string {
  if (user.org !== org) return 'System Administrator';
  return vcd.isAdministrator(user) ? vcd.switches.administratorRole : 'vApp Author';
}

function sessionJson(c: Call, user: Account): Response {
  return Response.json({
    id: `urn:vcloud:session:${user.uuid}`,
    user: { name: user.name, id: urnOf(user) },
    org: { name: user.org.name, id: urnOf(user.org) },
    location: `${user.org.uuid}@${c.var.vcd.siteId}`,
    roles: [roleOf(c, user)],
    roleRefs: [{ name: roleOf(c, user), id: urnOf(seeded('role', roleOf(c, user))) }],
    sessionIdleTimeoutMinutes: Math.ceil(c.var.vcd.switches.sessionIdleMs / 60_000),
  });
}

function sessionXml(c: Call, user: Account): Response {
  const down = (path: string, type: string): Xml =>
    element('Link', { rel: 'down', href: new Href(path), type: mediaType(type) });
  const attributes = {
    href: new Href('/api/session'),
    type: mediaType('session'),
    user: user.name,
    org: user.org.name,
    userId: urnOf(user),
    roles: roleOf(c, user),
  };
  const links = [down('/api/org/', 'orgList'), linkTo('down', org), down('/api/query', 'query.queryList')];
  return answer(c, element('Session', attributes, links));
}
