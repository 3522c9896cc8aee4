import { wholeNumber } from '../../../model/fields.ts';
import { MOST_MEMBERS } from '../../../model/rollout.ts';
import { listRollouts, showRollout } from '../../lifecycle/rollouts/read.ts';
import {
  cancelRollout,
  previewRollout,
  resumeRollout,
  startRollout,
} from '../../lifecycle/rollouts/requests.ts';
import { changeQuery, overrideQuery, pagingQuery } from './request.ts';
import { ok, route } from './route.ts';

const start = route({
  method: 'POST',
  path: '/rollouts',
  id: 'startRollout',
  summary: 'Run actions over many deployments, a batch at a time',
  description:
    'The deployments are selected once, now. The rollout acts as the caller, and each of its operations obeys roles, protection and approvals. A freeze holds the rollout.',
  headers: ['Idempotency-Key'],
  query: changeQuery,
  body: 'RolloutRequest',
  gives: 'accepted',
  accepts: { as: 'Rollout', plan: 'RolloutPlan' },
  refuses: ['plan-changed'],
  async answer({ services, caller, identity }, read) {
    if (read.query().dryRun) return ok(await previewRollout(services, read.body()));
    return { status: 202, body: await startRollout(services, read.body(), caller, identity) };
  },
});

const list = route({
  method: 'GET',
  path: '/rollouts',
  id: 'listRollouts',
  summary: 'List rollouts, the newest first',
  description: 'Lists the rollouts whose deployments all belong to the caller’s teams.',
  query: pagingQuery,
  gives: ['RolloutSummary'],
  answer: async ({ services }, read) => ok(await listRollouts(services, read.query())),
});

const show = route({
  method: 'GET',
  path: '/rollouts/{id}',
  id: 'getRollout',
  summary: 'Show a rollout',
  description:
    'The rollout has an item for each deployment, in the order in which they are taken. The default `limit` is all of them.',
  query: { offset: wholeNumber(0, MOST_MEMBERS).optional(), limit: wholeNumber(1, MOST_MEMBERS).optional() },
  gives: 'Rollout',
  answer: async (request, read) => ok(await showRollout(request.services, request.param('id'), read.query())),
});

const cancel = route({
  method: 'POST',
  path: '/rollouts/{id}/cancel',
  id: 'cancelRollout',
  summary: 'Cancel a rollout',
  description: 'Nothing more begins. The rollout ends when the operations that have begun have ended.',
  body: 'RolloutCancellation',
  gives: 'accepted',
  accepts: { as: 'Rollout' },
  refuses: ['wrong-state'],
  async answer(request, read) {
    read.query();
    return { status: 202, body: await cancelRollout(request.services, request.param('id'), read.body()) };
  },
});

const resume = route({
  method: 'POST',
  path: '/rollouts/{id}/resume',
  id: 'resumeRollout',
  summary: 'Resume a rollout that has ended',
  description:
    'The rollout goes on as the caller, with the deployments that it has not finished. Failures are counted afresh.',
  query: overrideQuery,
  body: 'RolloutResumption',
  gives: 'accepted',
  accepts: { as: 'Rollout' },
  refuses: ['wrong-state'],
  async answer(request, read) {
    const { services, caller } = request;
    read.query();
    return { status: 202, body: await resumeRollout(services, request.param('id'), read.body(), caller) };
  },
});

export const rolloutRoutes = [start, list, show, cancel, resume];
