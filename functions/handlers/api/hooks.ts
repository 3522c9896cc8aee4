import { listHooks, skipHook } from '../../lifecycle/hooks/administer.ts';
import { viewOf } from '../../lifecycle/queries/read.ts';
import { ok, route } from './route.ts';

const list = route({
  method: 'GET',
  path: '/hooks',
  id: 'listHooks',
  summary: 'List the hooks',
  description: 'For administrators. A webhook comes with its signing secret.',
  gives: ['Hook'],
  async answer(request) {
    request.requireAdmin('see the hooks');
    return ok({ items: await listHooks(request.services) });
  },
});

const skip = route({
  method: 'POST',
  path: '/deployments/{name}/hook-skips',
  id: 'skipHook',
  summary: 'Skip a hook',
  description:
    'For administrators. Skips the hook’s open calls about this deployment. If none is open, the next call is skipped, provided that it comes within a day.',
  headers: ['If-Match'],
  body: 'HookSkip',
  gives: 'Deployment',
  async answer(request, read) {
    const { services, ifMatch } = request;
    request.requireAdmin('skip a hook');
    read.query();
    return ok(await viewOf(services, await skipHook(services, request.param('name'), read.body(), ifMatch)));
  },
});

export const hookRoutes = [list, skip];
