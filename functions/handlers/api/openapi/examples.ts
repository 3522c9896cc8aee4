// The examples in the OpenAPI document. A test reads each with the schema that checks requests.
import type { Operation, Plan } from '../../../../model/api.ts';
import { invalidInput } from '../../../../model/problem.ts';
import type { SchemaName } from '../schemas.ts';

const operation = {
  id: '6f1ed002ab5595859014ebf0',
  deployment: 'shop',
  deploymentId: '9a0364b9e99bb480dd25e1f0',
  team: 'web',
  action: 'power-off',
  trigger: 'api',
  actor: 'ops@example.com',
  requestedBy: '00u8f3k2x9',
  details: null,
  reason: 'Not needed over the weekend',
  destructive: false,
  retryable: false,
  retryOf: null,
  retriedBy: null,
  rolloutId: null,
  status: 'queued',
  done: false,
  step: null,
  waitingFor: null,
  lapsesAt: null,
  platformStatus: null,
  overdue: false,
  cancelling: false,
  platformRequestIds: [],
  createdAt: '2030-01-04T18:00:00.000Z',
  endedAt: null,
  error: null,
  receipt: null,
  warnings: [],
  resolution: null,
} satisfies Operation;

const plan = {
  planId: 'c4ca4238a0b923820dcc509a',
  changes: [{ target: 'web-1', field: 'cpus', from: 2, to: 4, restarts: true, losesData: false }],
} satisfies Plan;

export const examples: Partial<Record<SchemaName, unknown[]>> = {
  ActionRequest: [
    { action: 'power-off', reason: 'Not needed over the weekend' },
    { action: 'resize', machines: ['web-1'], cpus: 4, allowRestart: true },
    { action: 'extend-lease', by: '7d' },
  ],
  Confirmation: [{ planId: plan.planId }],
  Decision: [{ reason: 'Agreed in change 4711', planId: plan.planId }],
  DeploymentPatch: [{ tags: { env: 'live' }, protected: true }, { lease: 'never' }],
  DeploymentSpec: [
    {
      name: 'shop',
      endpoint: 'vra8',
      lease: '14d',
      catalog: { item: 'Linux Server', inputs: { cpuCount: 2 } },
    },
    {
      name: 'store',
      endpoint: 'vcd',
      machines: [{ name: 'web-1', image: 'Linux/ubuntu', cpus: 2, memoryMb: 2048, networks: ['lan'] }],
    },
  ],
  HookCallback: [
    { outcome: 'continue', machines: [{ name: 'web-1', networks: [{ name: 'lan', address: '10.20.0.7' }] }] },
  ],
  HookSkip: [{ hook: 'ticket', reason: 'The ticket system is down' }],
  ImportSpec: [{ endpoint: 'vra8', platformId: '0b7e3c52-8f0d-4a55-9c1e-2d6f4b8a7c10', name: 'shop' }],
  OfferingFile: [
    {
      description: 'A small web server',
      teams: ['web'],
      inputs: { cpus: { type: 'integer', minimum: 1, maximum: 4, default: 2 } },
      spec: {
        endpoint: 'vcd',
        lease: '14d',
        machines: [{ name: 'web', image: 'Linux/ubuntu', cpus: '${input:cpus}' }],
      },
    },
  ],
  Operation: [operation],
  PauseRequest: [
    { endpoint: 'vcd', until: '2030-01-06T06:00:00Z', reason: 'The platform is being upgraded' },
  ],
  PauseScope: [{ endpoint: 'vcd' }],
  Plan: [plan],
  Problem: [invalidInput({ path: 'machines[0].cpus', message: 'Must be at least 1.' }).problem],
  Resolution: [{ outcome: 'not-made', reason: 'The platform has no such request' }],
  RolloutCancellation: [{ reason: 'The patch breaks the mail relay' }],
  RolloutRequest: [
    { select: { tags: { patch: 'wave-1' } }, steps: [{ action: 'reboot' }], batchSize: 5, pause: '10m' },
  ],
  RolloutResumption: [{ retryFailed: true }],
  Schedule: [{ timeZone: 'Europe/Berlin', rules: [{ days: 'mon-fri', start: '07:00', stop: '19:00' }] }],
};
