// Keeps one record of how early each schedule with startEarly has to begin on each endpoint.
import pLimit from 'p-limit';
import type { EarlyStartsRecord, Lead, ScheduleRecord } from '../../../model/records/automation.ts';
import { digest } from '../../rules/digest.ts';
import { nextOfEachKind } from '../../rules/schedules/boundaries.ts';
import { leadsOn, LONGEST_LEAD_SECONDS, startOf, steadied } from '../../rules/schedules/early-starts.ts';
import { addSeconds, earliestOf, hasCome, HOUR, MINUTE } from '../../rules/time.ts';
import type { Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { allKeys } from '../store/paging.ts';

const AT_A_TIME = 25;
/** How soon a deployment that is attached just before a start is counted. */
const CHECK_EVERY_SECONDS = 5 * MINUTE;

interface Upcoming {
  schedule: ScheduleRecord;
  at: string;
  /** A start can be no further off than this, and already have to begin. */
  isNear: boolean;
  users: Key[];
}

export async function registerEarlyStart({ store, clock }: Services, name: string): Promise<void> {
  await store.earlyStarts.replace('all', (current = { schedules: [], leads: [] }) => ({
    ...current,
    schedules: [...new Set([...current.schedules, name])],
    checkAt: clock.now(),
  }));
}

/** For the tick. Answers with the schedules whose users have to be reviewed, because a lead has changed. */
export async function planEarlyStarts(services: Services): Promise<ScheduleRecord[]> {
  const { store, clock, config } = services;
  const stored = await store.earlyStarts.read('all');
  if (!stored) return [];
  const [{ value: plan, version }, now] = [stored, clock.now()];
  const schedules = (await Promise.all(plan.schedules.map((name) => store.schedules.get(name)))).filter(
    (schedule): schedule is ScheduleRecord => schedule?.startEarly === true,
  );
  const upcoming = (await Promise.all(schedules.map((schedule) => upcomingStart(services, schedule)))).flat();

  // The deployments are read only if something that the leads depend on has changed, which is twice for each start.
  const slots = config.endpoints.map(({ name, concurrency }) => [name, concurrency]);
  const basis = digest(
    slots,
    upcoming.map(({ schedule, at, isNear, users }) => [schedule.name, at, isNear, users]),
  );
  const leads = basis === plan.basis ? plan.leads : await measure(services, upcoming, plan);
  const changed = schedules.filter(({ name }) =>
    leads.some((lead) => lead.schedule === name && !plan.leads.includes(lead)),
  );
  // First, so that no crash leaves a new lead that its deployments never hear of. An edit is spread twice.
  for (const { name } of changed)
    await store.schedules.replace(
      name,
      (schedule) => schedule && { ...schedule, editedAt: now, spreadAt: now },
    );

  const checks = upcoming.map(({ at, isNear }) =>
    isNear ? addSeconds(now, CHECK_EVERY_SECONDS) : addSeconds(at, -LONGEST_LEAD_SECONDS),
  );
  const checkAt = schedules.length > 0 ? earliestOf(addSeconds(now, HOUR), ...checks) : undefined;
  // If a schedule has been registered meanwhile, this is not written, and the next tick plans again.
  await store.earlyStarts.write(
    { schedules: schedules.map(({ name }) => name), leads, basis, checkAt },
    version,
  );
  return changed;
}

async function upcomingStart(services: Services, schedule: ScheduleRecord): Promise<Upcoming[]> {
  const now = services.clock.now();
  const at = nextOfEachKind(schedule, now).find(({ power }) => power === 'on')?.at;
  if (!at) return [];
  const users = await allKeys(services, { index: 'history', pk: partitions.usersOf(schedule.name) });
  return [{ schedule, at, isNear: hasCome(addSeconds(at, -LONGEST_LEAD_SECONDS), now), users }];
}

async function measure(
  { store, config }: Services,
  upcoming: Upcoming[],
  plan: EarlyStartsRecord,
): Promise<Lead[]> {
  const each = upcoming.flatMap(({ schedule, at, users }) =>
    users.map((key) => ({ key, name: schedule.name, at })),
  );
  const starts = await pLimit(AT_A_TIME).map(each, async ({ key, name, at }) => {
    // The tick reports a deployment that cannot be read when it comes to it.
    const stored = await store.deployments.readAt(key).catch(() => undefined);
    return (stored && startOf(stored.value, name, at)) ?? [];
  });
  return config.endpoints
    .flatMap(({ name, concurrency }) =>
      leadsOn(
        name,
        concurrency,
        starts.flat().filter(({ endpoint }) => endpoint === name),
      ),
    )
    .map((lead) => steadied(lead, plan.leads));
}
