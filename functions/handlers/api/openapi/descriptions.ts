// What each route takes and gives. A test holds this to the routes, and each query to what its route reads.
import * as z from 'zod';
import { Operation } from '../../../../model/api.ts';
import { Name, Text } from '../../../../model/fields.ts';
import { PlatformId } from '../../../../model/import.ts';
import { applyQuery, listQuery, provisionQuery } from '../deployments.ts';
import { changeQuery, deletionQuery, pagingQuery } from '../request.ts';
import type { Route } from '../route.ts';
import { previewQuery } from '../schedules.ts';
import type { SchemaName } from './schemas.ts';

export interface Description {
  /** What a generated client calls it. */
  id: string;
  summary: string;
  query?: z.ZodRawShape;
  body?: SchemaName;
  /** In brackets, a list of it. An operation that is only accepted comes with 202, and all else with 200. */
  gives: SchemaName | [SchemaName] | 'accepted';
  /** It takes no token. */
  isOpen?: true;
}

const placement = Text.optional();
const operationsQuery = { ...pagingQuery, status: Operation.shape.status.optional() };
const disksQuery = {
  ...pagingQuery,
  team: z.string().optional(),
  endpoint: z.string().optional(),
  deployment: Name.optional(),
};
const change = { query: changeQuery, gives: 'accepted' } as const;

export const descriptions: Record<`${Route[0]} /${string}`, Description> = {
  'GET /deployments': {
    id: 'listDeployments',
    summary: 'List deployments',
    query: listQuery,
    gives: ['Deployment'],
  },
  'POST /deployments': {
    id: 'provision',
    summary: 'Provision a deployment',
    ...change,
    query: provisionQuery,
    body: 'DeploymentSpec',
  },
  'GET /deployments/{name}': { id: 'getDeployment', summary: 'Show a deployment', gives: 'Deployment' },
  'PUT /deployments/{name}': {
    id: 'apply',
    summary: 'Apply a spec, creating the deployment if need be',
    ...change,
    query: applyQuery,
    body: 'DeploymentSpec',
  },
  'PATCH /deployments/{name}': {
    id: 'patchDeployment',
    summary: 'Change what only the record holds',
    query: changeQuery,
    body: 'DeploymentPatch',
    gives: 'Deployment',
  },
  'DELETE /deployments/{name}': {
    id: 'destroy',
    summary: 'Destroy a deployment',
    ...change,
    query: deletionQuery,
  },
  'POST /deployments/{name}/operations': {
    id: 'act',
    summary: 'Ask for an action',
    ...change,
    query: deletionQuery,
    body: 'ActionRequest',
  },
  'GET /deployments/{name}/operations': {
    id: 'listOperationsOf',
    summary: 'List its operations, the newest first',
    query: operationsQuery,
    gives: ['Operation'],
  },
  'GET /deployments/{name}/events': {
    id: 'listEvents',
    summary: 'Read its audit trail, the oldest first',
    query: { ...pagingQuery, id: Name.optional() },
    gives: ['Event'],
  },
  'GET /deployments/{name}/offers': {
    id: 'listOffers',
    summary: 'List the platform’s own actions that can run now',
    query: { machine: Text.optional() },
    gives: ['Offer'],
  },
  'GET /deployments/{name}/spec': {
    id: 'exportSpec',
    summary: 'Write it out as a spec',
    gives: 'DeploymentSpec',
  },

  'GET /operations': {
    id: 'listOperations',
    summary: 'List operations',
    query: operationsQuery,
    gives: ['Operation'],
  },
  'GET /operations/{id}': { id: 'getOperation', summary: 'Show an operation', gives: 'Operation' },
  'POST /operations/{id}/cancel': { id: 'cancel', summary: 'Cancel an operation', gives: 'accepted' },
  'POST /operations/{id}/retry': {
    id: 'retry',
    summary: 'Carry on in a new operation',
    ...change,
    body: 'Confirmation',
  },
  'POST /operations/{id}/approve': {
    id: 'approve',
    summary: 'Let a request go ahead or, with dryRun, see its present plan',
    query: changeQuery,
    body: 'Decision',
    gives: 'Operation',
  },
  'POST /operations/{id}/reject': {
    id: 'reject',
    summary: 'Turn a request down',
    body: 'Decision',
    gives: 'Operation',
  },
  'POST /operations/{id}/resolve': {
    id: 'resolve',
    summary: 'Settle an unknown outcome',
    body: 'Resolution',
    gives: 'Operation',
  },

  'GET /disks': { id: 'listKeptDisks', summary: 'List kept disks', query: disksQuery, gives: ['KeptDisk'] },
  'DELETE /disks/{id}': {
    id: 'deleteKeptDisk',
    summary: 'Delete a kept disk',
    ...change,
    query: deletionQuery,
  },

  'GET /endpoints': { id: 'listEndpoints', summary: 'List endpoints', gives: ['Endpoint'] },
  'GET /endpoints/{name}/check': {
    id: 'checkEndpoint',
    summary: 'Check an endpoint from where the functions run',
    query: { placement },
    gives: 'EndpointCheck',
  },
  'GET /endpoints/{name}/catalog': {
    id: 'listCatalog',
    summary: 'List what a spec can name there',
    query: { placement },
    gives: ['CatalogEntry'],
  },
  'GET /endpoints/{name}/unmanaged': {
    id: 'listUnmanaged',
    summary: 'List what could be imported',
    query: { ...pagingQuery, placement },
    gives: ['Importable'],
  },
  'GET /endpoints/{name}/whereabouts': {
    id: 'getWhereabouts',
    summary: 'Find what a platform id would be imported with',
    query: { platformId: PlatformId },
    gives: 'Whereabouts',
  },
  'POST /imports': {
    id: 'import',
    summary: 'Take over what is on a platform',
    ...change,
    body: 'ImportSpec',
  },

  'GET /schedules': {
    id: 'listSchedules',
    summary: 'List schedules',
    query: pagingQuery,
    gives: ['Schedule'],
  },
  'GET /schedules/{name}': { id: 'getSchedule', summary: 'Show a schedule', gives: 'Schedule' },
  'PUT /schedules/{name}': {
    id: 'putSchedule',
    summary: 'Save a schedule',
    query: changeQuery,
    body: 'Schedule',
    gives: 'Schedule',
  },
  'DELETE /schedules/{name}': {
    id: 'deleteSchedule',
    summary: 'Delete a schedule',
    query: changeQuery,
    gives: 'Schedule',
  },
  'GET /schedules/{name}/preview': {
    id: 'previewSchedule',
    summary: 'List its next starts and stops',
    query: previewQuery,
    gives: 'SchedulePreview',
  },
  'POST /schedule-previews': {
    id: 'previewDraftSchedule',
    summary: 'List the next starts and stops of a schedule that is not saved',
    query: previewQuery,
    body: 'Schedule',
    gives: 'SchedulePreview',
  },

  'GET /pause': { id: 'listPauses', summary: 'List the pauses in force', gives: ['Pause'] },
  'POST /pause': {
    id: 'pause',
    summary: 'Pause leases and schedules',
    body: 'PauseRequest',
    gives: ['Pause'],
  },
  'POST /resume': { id: 'resume', summary: 'End a pause', body: 'PauseScope', gives: ['Pause'] },
  'GET /channels': { id: 'listChannels', summary: 'List where notices go', gives: ['Channel'] },

  'GET /me': { id: 'getMe', summary: 'Show the caller’s roles', gives: 'Me' },
  'GET /teams/{name}': { id: 'getTeam', summary: 'Show a team’s quota and usage', gives: 'Team' },
  'GET /sign-in': { id: 'getSignIn', summary: 'Say where people get a token', gives: 'SignIn', isOpen: true },
  'GET /openapi.json': { id: 'getOpenApi', summary: 'Describe the API', gives: 'OpenApi' },
};
