// Tokens, business groups and the registry of services.
import type { Context } from 'hono';
import * as z from 'zod';
import { page } from './paging.ts';
import { bodyOf, refuse, type Routes, timestamp } from './protocol.ts';
import { accounts, type Group, TENANT } from './seed.ts';
import type { Vra } from './state.ts';

const Login = z.object({ username: z.string(), password: z.string(), tenant: z.string() });

export function addIdentityRoutes(app: Routes, vra: Vra): void {
  const { world } = vra;
  const tokens = new Map<string, { user: string; issuedAt: number }>();

  function userOf(token = ''): string {
    const session = tokens.get(token);
    if (session && world.now < session.issuedAt + vra.switches.tokenLifeMs) return session.user;
    return refuse(401, 'Authentication required.');
  }

  app.post('/identity/api/tokens', async (c) => {
    const { username, password, tenant } = await bodyOf(c, Login);
    const account = Object.values(accounts).find((each) => each.username === username.toLowerCase());
    if (account?.password !== password || tenant !== TENANT)
      refuse(
        vra.switches.wrongPasswordStatus,
        `Unable to authenticate user ${username} in tenant ${tenant}.`,
      );
    const id = Buffer.from(world.uuid()).toString('base64url');
    tokens.set(id, { user: account.username, issuedAt: world.now });
    return c.json({ id, tenant, expires: timestamp(world.now + vra.switches.tokenLifeMs) });
  });

  // Hono answers a HEAD from the route for GET.
  app.on(['GET', 'DELETE'], '/identity/api/tokens/:token', (c) => {
    userOf(c.req.param('token'));
    if (c.req.method === 'DELETE') tokens.delete(c.req.param('token'));
    return c.body(null, 204);
  });

  app.use((c, next) => {
    c.set('user', userOf(/^Bearer (.+)$/.exec(c.req.header('authorization') ?? '')?.[1]));
    return next();
  });

  app.get('/component-registry/services/status', (c) =>
    page(vra, c, {
      items: [{ id: vra.catalogServiceId, name: 'catalog-service' }],
      fieldsOf: ({ id, name }) => ({ id, name }),
      show: ({ id, name }) => ({ serviceId: id, serviceName: name, notAvailable: false }),
    }),
  );

  function groupsPage(c: Context, items: Group[]): Response {
    if (c.req.param('tenant') !== TENANT) refuse(403, 'Access to this tenant is denied.');
    return page(vra, c, {
      items,
      fieldsOf: ({ id, name }) => ({ id, name }),
      show: (group) => ({ '@type': 'Subtenant', ...group, description: null, tenant: TENANT }),
    });
  }
  app.get('/identity/api/tenants/:tenant/subtenants', (c) =>
    groupsPage(c, vra.switches.listsBusinessGroups ? vra.visibleGroups : []),
  );
  app.get('/identity/api/tenants/:tenant/subtenants/:id/roles', (c) => {
    if (!vra.switches.showsRoles) refuse(403, 'Access is denied.');
    const [name, domain] = accounts.tenure.username.split('@');
    return page(vra, c, {
      items: ['CSP_SUBTENANT_MANAGER', 'CSP_SUPPORT', 'CSP_CONSUMER'].map((id) => ({ id })),
      fieldsOf: ({ id }) => ({ id }),
      show: ({ id }) => ({
        scopeRoleRef: id,
        principalId: id === vra.switches.role ? [{ domain, name }] : [],
      }),
    });
  });
  app.get('/identity/api/tenants/:tenant/subtenants/membership', (c) => groupsPage(c, vra.visibleGroups));
}
