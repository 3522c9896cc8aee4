import * as z from 'zod';
import type { PlannedChange } from '../../../model/api.ts';
import { Moment, Name, wholeNumber } from '../../../model/fields.ts';
import { type Boundary, type NamedSchedule, Schedule } from '../../../model/schedule.ts';
import { validate } from '../../../model/validate.ts';
import { changesAtOnce } from '../../lifecycle/automation/schedule-effects.ts';
import { checkLeavesNoUser, checkUnused } from '../../lifecycle/automation/schedule-users.ts';
import {
  checkMayEdit,
  listSchedules,
  ownerOfSchedule,
  putSchedule,
  requireSchedule,
  scheduleView,
} from '../../lifecycle/automation/schedules.ts';
import { digest } from '../../rules/digest.ts';
import { planLine } from '../../rules/plan/lines.ts';
import { boundariesAfter, lastBoundary } from '../../rules/schedules/boundaries.ts';
import { type ApiRequest, changeQuery, pagingQuery } from './request.ts';
import { ok, type Reply, route } from './route.ts';

const previewQuery = { from: Moment.optional(), count: wholeNumber(1, 1000).default(10) };

function previewOf(
  { services }: ApiRequest,
  schedule: Schedule,
  { from = services.clock.now(), count }: { from?: string; count: number },
): Reply {
  const items: Boundary[] = [];
  for (const boundary of boundariesAfter(schedule, from)) if (items.push(boundary) === count) break;
  return ok({ items, from, power: lastBoundary(schedule, from)?.power ?? null });
}

function plan(
  name: string,
  before: Partial<Schedule> = {},
  after: Partial<Schedule> = {},
  effects: PlannedChange[] = [],
): Reply {
  const edits = Schedule.keyof()
    .options.filter((field) => digest(before[field]) !== digest(after[field]))
    .map((field) => planLine(name, field, before[field], after[field] ?? null));
  const changes = [...edits, ...(edits.length > 0 ? effects : [])];
  return ok({ planId: digest(changes), changes });
}

const tagged = (schedule: NamedSchedule): Reply => ({ ...ok(schedule), version: digest(schedule) });

const named = (request: ApiRequest) => requireSchedule(request.services, request.param('name'));

const list = route({
  method: 'GET',
  path: '/schedules',
  id: 'listSchedules',
  summary: 'List schedules',
  description: 'Lists the schedules of the caller’s teams, and those that every team can use.',
  query: pagingQuery,
  gives: ['Schedule'],
  answer: async (request, read) => ok(await listSchedules(request.services, read.query())),
});

const show = route({
  method: 'GET',
  path: '/schedules/{name}',
  id: 'getSchedule',
  summary: 'Show a schedule',
  description: 'The schedule’s version is the ETag.',
  gives: 'Schedule',
  answer: async (request) => tagged(scheduleView(await named(request))),
});

const put = route({
  method: 'PUT',
  path: '/schedules/{name}',
  id: 'putSchedule',
  summary: 'Save a schedule',
  description:
    'Creates the schedule or replaces all of it. The deployments that use it follow the change, and a dry run names those that would be started or stopped at once.',
  headers: ['If-Match'],
  query: changeQuery,
  body: 'Schedule',
  gives: 'Schedule',
  refuses: ['name-taken', 'wrong-state'],
  async answer(request, read) {
    const { services } = request;
    const { name } = validate(z.object({ name: Name }), { name: request.param('name') });
    const schedule = read.body();
    if (!read.query().dryRun) return tagged(await putSchedule(services, name, schedule, request.ifMatch));
    const current = await services.store.schedules.get(name);
    const team = ownerOfSchedule(services, name, current, schedule.team);
    if (current) await checkLeavesNoUser(services, current, team);
    return plan(name, current, schedule, current && (await changesAtOnce(services, current, schedule)));
  },
});

const remove = route({
  method: 'DELETE',
  path: '/schedules/{name}',
  id: 'deleteSchedule',
  summary: 'Delete a schedule',
  description: 'The request is refused while a deployment uses the schedule.',
  query: changeQuery,
  gives: 'Schedule',
  refuses: ['wrong-state'],
  async answer(request, read) {
    const { services } = request;
    const { dryRun } = read.query();
    const schedule = await named(request);
    checkMayEdit(services, schedule);
    await checkUnused(services, schedule);
    if (dryRun) return plan(schedule.name, schedule);
    await services.store.schedules.remove(schedule.name);
    return ok(scheduleView(schedule));
  },
});

const preview = route({
  method: 'GET',
  path: '/schedules/{name}/preview',
  id: 'previewSchedule',
  summary: 'List a schedule’s next starts and stops',
  description: 'The answer also has the power that the schedule has at the first moment.',
  query: previewQuery,
  gives: 'SchedulePreview',
  answer: async (request, read) => previewOf(request, await named(request), read.query()),
});

const previewDraft = route({
  method: 'POST',
  path: '/schedule-previews',
  id: 'previewDraftSchedule',
  summary: 'List the next starts and stops of a schedule that is not saved',
  description: 'Checks the schedule in the body, and stores nothing.',
  query: previewQuery,
  body: 'Schedule',
  gives: 'SchedulePreview',
  answer: (request, read) => previewOf(request, read.body(), read.query()),
});

export const scheduleRoutes = [list, show, put, remove, preview, previewDraft];
