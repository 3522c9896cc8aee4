import { Text } from '../../../model/fields.ts';
import { ImportSpec, PlatformId } from '../../../model/import.ts';
import { aimOf } from '../../lifecycle/import/aim.ts';
import { listUnmanaged, whereabouts } from '../../lifecycle/import/discover.ts';
import { showOperation } from '../../lifecycle/queries/read.ts';
import { digest } from '../../rules/digest.ts';
import { type ApiRequest, changeQuery, pagingQuery } from './request.ts';
import { ok, type Reply, type Route, submit } from './route.ts';

/** What Tenure does not manage is no team's, and whoever imports it can then delete it. */
function checkMayImport(request: ApiRequest): void {
  if (request.services.config.teams) request.requireAdmin('discover and import');
}

async function takeOver(request: ApiRequest): Promise<Reply> {
  checkMayImport(request);
  const { services, identity } = request;
  const { dryRun } = request.query(changeQuery);
  const asked = { action: 'import' as const, ...request.body(ImportSpec) };
  const aim = await aimOf(services, asked, dryRun ? undefined : identity);
  if ('deployment' in aim) return submit(request, { ...aim, request: asked }, dryRun);
  return dryRun
    ? ok({ planId: digest([]), changes: [] })
    : { status: 202, body: await showOperation(services, aim.operationId) };
}

async function unmanaged(request: ApiRequest): Promise<Reply> {
  checkMayImport(request);
  const { placement, ...paging } = request.query({ ...pagingQuery, placement: Text.optional() });
  return ok(await listUnmanaged(request.services, request.param('name'), placement, paging));
}

async function find(request: ApiRequest): Promise<Reply> {
  checkMayImport(request);
  const { platformId } = request.query({ platformId: PlatformId });
  return ok(await whereabouts(request.services, request.param('name'), platformId));
}

export const importRoutes: Route[] = [
  ['POST', '/imports', takeOver],
  ['GET', '/endpoints/{name}/unmanaged', unmanaged],
  ['GET', '/endpoints/{name}/whereabouts', find],
];
