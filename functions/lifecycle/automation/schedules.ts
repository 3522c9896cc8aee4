import pLimit from 'p-limit';
import type { Page } from '../../../model/api.ts';
import { Name } from '../../../model/fields.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { ScheduleRecord } from '../../../model/records/automation.ts';
import type { NamedSchedule, Schedule } from '../../../model/schedule.ts';
import { suggest } from '../../../model/wording.ts';
import { digest } from '../../rules/digest.ts';
import { DEFAULT_TEAM } from '../../../model/teams.ts';
import { dueAt } from '../../rules/revise.ts';
import { checkRole, hasAnyRole, may } from '../../rules/teams/rights.ts';
import { addSeconds, isBefore, MINUTE } from '../../rules/time.ts';
import { passFreeze } from '../admission/freezes.ts';
import { registerEarlyStart } from './early-starts.ts';
import { checkLeavesNoUser } from './schedule-users.ts';
import { allKeys, pageOf, type Paging } from '../store/paging.ts';
import type { Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { chooseTeam } from '../teams/membership.ts';

/** Longer than a tick can run, and than the index lags. */
const EDIT_SETTLES_SECONDS = 6 * MINUTE;
const AT_A_TIME = 10;

export function scheduleView({
  name,
  team,
  timeZone,
  rules,
  holidays,
  enforce,
  startEarly,
}: ScheduleRecord): NamedSchedule {
  return { name, team, timeZone, rules, holidays, enforce, startEarly };
}

function isVisible({ rights }: Services, { team }: ScheduleRecord): boolean {
  return team === undefined ? hasAnyRole(rights) : may(rights, 'viewer', team);
}

/** An edit stops and starts the machines of all who use a schedule, so one that teams share is an administrator's. */
export function checkMayEdit(
  { rights, config }: Services,
  { name, team }: Pick<ScheduleRecord, 'name' | 'team'>,
): void {
  if (team !== undefined || !config.teams) checkRole(rights, 'operator', team ?? DEFAULT_TEAM);
  else if (!rights.isAdmin)
    throw new Refusal(
      'forbidden',
      `Every team can use the schedule ${name}, so only an administrator may change it.`,
    );
}

/** Whose a schedule is once it has been put. It stays whose it was, unless an administrator says otherwise. */
export function ownerOfSchedule(
  services: Services,
  name: string,
  current: ScheduleRecord | undefined,
  asked?: string,
): string | undefined {
  const { config, rights } = services;
  if (!config.teams) checkRole(rights, 'operator', DEFAULT_TEAM);
  if (current && !isVisible(services, current))
    throw new Refusal('name-taken', `Another team has a schedule called ${name}. Choose another name.`);
  if (current) checkMayEdit(services, current);
  const { isAdmin } = rights;
  if (current && (asked === undefined || asked === current.team)) return current.team;
  if (current && !isAdmin)
    throw new Refusal('forbidden', 'Only an administrator may give a schedule to another team.');
  return asked === undefined && (isAdmin || !config.teams) ? undefined : chooseTeam(services, asked);
}

export function listSchedules(services: Services, paging: Paging): Promise<Page<NamedSchedule>> {
  return pageOf(services, { index: 'list', pk: partitions.schedules }, paging, async (key) => {
    const stored = await services.store.schedules.readAt(key);
    return stored && isVisible(services, stored.value) ? scheduleView(stored.value) : undefined;
  });
}

/** With `field`, it is a request's own field that is wrong. */
export async function requireSchedule(
  services: Services,
  name: string,
  field?: string,
): Promise<ScheduleRecord> {
  const schedule = Name.safeParse(name).success ? await services.store.schedules.get(name) : undefined;
  if (schedule && isVisible(services, schedule)) return schedule;
  const known = (await listSchedules(services, { limit: 200 })).items.map((other) => other.name);
  const message = `There is no schedule "${name.slice(0, 80)}". ${suggest(name, known)}`;
  throw field ? invalidInput({ path: field, message }) : new Refusal('not-found', message);
}

/** The tick then moves the deployments that use it. */
export async function putSchedule(
  services: Services,
  name: string,
  given: Schedule & { team?: string },
  ifMatch?: string,
): Promise<NamedSchedule> {
  const { store, clock } = services;
  const saved = await store.schedules.replace(name, async (current) => {
    const schedule = { ...given, team: ownerOfSchedule(services, name, current, given.team) };
    if (current && digest(scheduleView(current)) === digest({ ...schedule, name: current.name }))
      return current;
    if (ifMatch !== undefined && ifMatch !== (current && digest(scheduleView(current))))
      throw new Refusal(
        'precondition-failed',
        `The schedule ${name} has been changed since it was read, so read it again.`,
      );
    if (current) await checkLeavesNoUser(services, current, schedule.team);
    // An edit takes effect as the freeze ends. A new schedule has no users yet.
    if (current) await passFreeze(services, current);
    const now = clock.now();
    return { ...schedule, name: current?.name ?? name, editedAt: now, spreadAt: current && now };
  });
  if (saved.startEarly) await registerEarlyStart(services, saved.name);
  return scheduleView(saved);
}

/**
 * Makes the deployments that use an edited schedule due, and answers with them. It is done twice, the second time
 * for those that were being attached or reviewed during the first.
 */
export async function spreadEdit(services: Services, key: Key): Promise<Key[]> {
  const { store, clock } = services;
  const stored = await store.schedules.readAt(key);
  if (!stored) return [];
  const { value: schedule, version } = stored;
  const [now, settledAt] = [clock.now(), addSeconds(schedule.editedAt, EDIT_SETTLES_SECONDS)];

  const users = await allKeys(services, { index: 'history', pk: partitions.usersOf(schedule.name) });
  const limit = pLimit(AT_A_TIME);
  const makeDue = async (user: Key) => {
    const name = (await store.deployments.readAt(user))?.value.name;
    if (name) await store.deployments.update(name, (record) => dueAt(record, now));
  };
  const results = await Promise.allSettled(users.map((user) => limit(makeDue, user)));
  // Otherwise it stays due. The tick reports a deployment that cannot be read when it comes to it.
  if (results.every(({ status }) => status === 'fulfilled'))
    await store.schedules.write(
      { ...schedule, spreadAt: isBefore(now, settledAt) ? settledAt : undefined },
      version,
    );
  return users;
}
