// The deployments that follow a schedule, and the changes to it that they rule out.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import type { ScheduleRecord } from '../../../model/records/automation.ts';
import { listOf } from '../../../model/wording.ts';
import type { Services } from '../services.ts';
import { pageOf } from '../store/paging.ts';
import { partitions } from '../store/partitions.ts';

/** One more than a message lists. */
const MOST_NAMED = 13;
const AT_A_TIME = 200;

/** What `pick` makes of each user, until there are at least `enough`. */
export async function fromUsers<Item>(
  services: Services,
  name: string,
  pick: (record: DeploymentRecord) => Item | undefined | Promise<Item | undefined>,
  enough = Infinity,
): Promise<Item[]> {
  const found: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await pageOf(
      services,
      { index: 'history', pk: partitions.usersOf(name) },
      { limit: Math.min(enough, AT_A_TIME), cursor },
      async (key) => {
        const record = (await services.store.deployments.readAt(key))?.value;
        return record && !record.gone && record.desired.schedule?.name === name ? pick(record) : undefined;
      },
    );
    found.push(...page.items);
    cursor = page.cursor;
  } while (cursor && found.length < enough);
  return found;
}

export async function checkUnused(services: Services, { name }: ScheduleRecord): Promise<void> {
  const users = await fromUsers(services, name, (record) => record.name, MOST_NAMED);
  if (users.length > 0)
    throw new Refusal(
      'wrong-state',
      `The schedule ${name} is used by ${listOf(users)}. Detach it from each first.`,
    );
}

/** Otherwise one team could stop another's machines, by a schedule that their owners can no longer see. */
export async function checkLeavesNoUser(
  services: Services,
  { name, team: from }: ScheduleRecord,
  team: string | undefined,
): Promise<void> {
  if (team === undefined || team === from) return;
  const outsider = (record: DeploymentRecord) => (record.team === team ? undefined : record.name);
  const left = await fromUsers(services, name, outsider, MOST_NAMED);
  if (left.length === 0) return;
  const message = `The schedule ${name} is used outside the team ${team}, by ${listOf(left)}. Detach it from each first.`;
  throw new Refusal('wrong-state', message, { errors: [{ path: 'team', message }] });
}
