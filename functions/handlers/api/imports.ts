import { Text } from '../../../model/fields.ts';
import { PlatformId } from '../../../model/import.ts';
import { aimOf } from '../../lifecycle/import/aim.ts';
import { listUnmanaged, whereabouts } from '../../lifecycle/import/discover.ts';
import { showOperation } from '../../lifecycle/queries/read.ts';
import { digest } from '../../rules/digest.ts';
import { type ApiRequest, changeQuery, pagingQuery } from './request.ts';
import { ok, platformFailures, route } from './route.ts';
import { submit } from './submit.ts';

/** What Tenure does not manage is no team's, and whoever imports it can then delete it. */
function checkMayImport(request: ApiRequest): void {
  if (request.services.config.teams) request.requireAdmin('discover and import');
}

const unmanaged = route({
  method: 'GET',
  path: '/endpoints/{name}/unmanaged',
  id: 'listUnmanaged',
  summary: 'List what could be imported',
  description:
    'The deployments and loose disks that Tenure does not manage. Where there are teams, this route is for administrators.',
  query: { ...pagingQuery, placement: Text.optional() },
  gives: ['Importable'],
  refuses: platformFailures,
  async answer(request, read) {
    checkMayImport(request);
    const { placement, ...paging } = read.query();
    return ok(await listUnmanaged(request.services, request.param('name'), placement, paging));
  },
});

const find = route({
  method: 'GET',
  path: '/endpoints/{name}/whereabouts',
  id: 'getWhereabouts',
  summary: 'Find the deployment that a platform id is in',
  description:
    'The deployment that the id is in, and whether Tenure manages it. Where there are teams, this route is for administrators.',
  query: { platformId: PlatformId },
  gives: 'Whereabouts',
  refuses: ['wrong-state', ...platformFailures],
  async answer(request, read) {
    checkMayImport(request);
    const { platformId } = read.query();
    return ok(await whereabouts(request.services, request.param('name'), platformId));
  },
});

const takeOver = route({
  method: 'POST',
  path: '/imports',
  id: 'import',
  summary: 'Take over what is on a platform',
  description:
    'An import changes nothing on the platform. Where there are teams, this route is for administrators.',
  query: changeQuery,
  body: 'ImportSpec',
  gives: 'accepted',
  refuses: ['name-taken', 'already-managed'],
  async answer(request, read) {
    checkMayImport(request);
    const { services, identity } = request;
    const { dryRun } = read.query();
    const asked = { action: 'import' as const, ...read.body() };
    const aim = await aimOf(services, asked, dryRun ? undefined : identity);
    if ('deployment' in aim) return submit(request, { ...aim, request: asked }, dryRun);
    return dryRun
      ? ok({ planId: digest([]), changes: [] })
      : { status: 202, body: await showOperation(services, aim.operationId) };
  },
});

export const importRoutes = [unmanaged, find, takeOver];
