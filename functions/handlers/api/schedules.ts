import * as z from 'zod';
import { Moment, Name, wholeNumber } from '../../../model/fields.ts';
import { type Boundary, type NamedSchedule, Schedule, ScheduleFile } from '../../../model/schedule.ts';
import { validate } from '../../../model/validate.ts';
import {
  checkMayEdit,
  checkUnused,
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
import { ok, type Reply, type Route } from './route.ts';

export const previewQuery = { from: Moment.optional(), count: wholeNumber(1, 1000).default(10) };

function previewOf(request: ApiRequest, schedule: Schedule): Reply {
  const { from = request.services.clock.now(), count } = request.query(previewQuery);
  const items: Boundary[] = [];
  for (const boundary of boundariesAfter(schedule, from)) if (items.push(boundary) === count) break;
  return ok({ items, from, power: lastBoundary(schedule, from)?.power ?? null });
}

function plan(name: string, before: Partial<Schedule> = {}, after: Partial<Schedule> = {}): Reply {
  const changes = Schedule.keyof()
    .options.filter((field) => digest(before[field]) !== digest(after[field]))
    .map((field) => planLine(name, field, before[field], after[field] ?? null));
  return ok({ planId: digest(changes), changes });
}

const tagged = (schedule: NamedSchedule): Reply => ({ ...ok(schedule), version: digest(schedule) });

async function put(request: ApiRequest): Promise<Reply> {
  const { services } = request;
  const { name } = validate(z.object({ name: Name }), { name: request.param('name') });
  const schedule = request.body(ScheduleFile);
  if (!request.query(changeQuery).dryRun)
    return tagged(await putSchedule(services, name, schedule, request.ifMatch));
  const current = await services.store.schedules.get(name);
  ownerOfSchedule(services, name, current, schedule.team);
  return plan(name, current, schedule);
}

async function remove(request: ApiRequest): Promise<Reply> {
  const { services } = request;
  const { dryRun } = request.query(changeQuery);
  const schedule = await named(request);
  checkMayEdit(services, schedule);
  await checkUnused(services, schedule);
  if (dryRun) return plan(schedule.name, schedule);
  await services.store.schedules.remove(schedule.name);
  return ok(scheduleView(schedule));
}

const named = (request: ApiRequest) => requireSchedule(request.services, request.param('name'));

export const scheduleRoutes: Route[] = [
  [
    'GET',
    '/schedules',
    async (request) => ok(await listSchedules(request.services, request.query(pagingQuery))),
  ],
  ['GET', '/schedules/{name}', async (request) => tagged(scheduleView(await named(request)))],
  ['PUT', '/schedules/{name}', put],
  ['DELETE', '/schedules/{name}', remove],
  ['GET', '/schedules/{name}/preview', async (request) => previewOf(request, await named(request))],
  ['POST', '/schedule-previews', (request) => previewOf(request, request.body(ScheduleFile))],
];
