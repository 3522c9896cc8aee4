import { automationRoutes } from './automation.ts';
import { deploymentRoutes } from './deployments.ts';
import { diskRoutes } from './disks.ts';
import { endpointRoutes } from './endpoints.ts';
import { importRoutes } from './imports.ts';
import { installationRoutes } from './installation.ts';
import { offeringRoutes } from './offerings.ts';
import { openApiDocument } from './openapi/document.ts';
import { operationRoutes } from './operations.ts';
import { reportRoutes } from './reports.ts';
import { rolloutRoutes } from './rollouts.ts';
import { ok, type Route, route } from './route.ts';
import { scheduleRoutes } from './schedules.ts';
import { searchRoutes } from './search.ts';
import { signInRoute } from './sign-in.ts';
import { snapshotRoutes } from './snapshots.ts';
import { teamRoutes } from './teams.ts';
import { callbackRoute } from './callbacks.ts';
import { hookRoutes } from './hooks.ts';

const describe = route({
  method: 'GET',
  path: '/openapi.json',
  id: 'getOpenApi',
  summary: 'Describe the API',
  description: 'This document.',
  gives: 'OpenApi',
  answer: () => ok(openApiDocument([...routes, ...openRoutes])),
});

export const openRoutes = [signInRoute, callbackRoute];

/** Every route that needs a caller. */
export const routes: Route[] = [
  ...searchRoutes,
  ...deploymentRoutes,
  ...operationRoutes,
  ...rolloutRoutes,
  ...diskRoutes,
  ...snapshotRoutes,
  ...endpointRoutes,
  ...installationRoutes,
  ...importRoutes,
  ...offeringRoutes,
  ...scheduleRoutes,
  ...automationRoutes,
  ...hookRoutes,
  ...teamRoutes,
  ...reportRoutes,
  describe,
];
