// Sorts what is to be imported into the deployments that the platforms have it in, and tries each as a dry run.
import pLimit from 'p-limit';
import { ApiError } from '../../client/index.ts';
import { wrongRows } from '../../files/sheet.ts';
import type { Wish } from '../../files/wish.ts';
import type { EndpointSummary, Plan } from '../../model/api.ts';
import { FIRST_STOP, type ImportSpec } from '../../model/import.ts';
import type { Problem } from '../../model/problem.ts';
import type { Session } from '../session.ts';
import { explained } from '../show/problems.ts';
import { quotaDoubts, unappliedSettings } from './doubts.ts';
import { type Choices, type Group, groupsOf, specsFor } from './groups.ts';
import { firstItem, type Item, notesOn, placedItem, plannedFor, refusedItem } from './items.ts';
import { patiently } from './throttling.ts';

export const REQUESTS_AT_A_TIME = 4;
const PROGRESS_EVERY = 50;

export interface Preview {
  /** In the file's order. */
  items: Map<Wish, Item>;
  /** The imports that would be accepted, each with the wishes that it grants. */
  imports: { spec: ImportSpec; wishes: Wish[] }[];
  /** Whether something that is on an endpoint was refused. */
  hasRefusals: boolean;
  /** Whether a lease or a schedule would come to stop something. */
  stopsMachines: boolean;
  doubts: string[];
}

interface Trial {
  plan?: Plan;
  refusal?: Problem;
  notes: string[];
}

/** Works on a few at a time and, where there are many, says how far it has got. */
export function withProgress<Thing, Result>(
  { terminal }: Session,
  done: string,
  things: Thing[],
  work: (thing: Thing) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(REQUESTS_AT_A_TIME);
  let count = 0;
  return limit
    .map(things, async (thing) => {
      const result = await work(thing);
      if (++count % PROGRESS_EVERY === 0)
        terminal.say(terminal.colors.dim(`${done} ${count} of ${things.length}`));
      return result;
    })
    .finally(limit.clearQueue);
}

export async function preview(
  session: Session,
  wishes: { wish: Wish; endpoint: EndpointSummary }[],
  choices: Choices,
): Promise<Preview> {
  const { client } = session;
  const firsts = wishes.map(({ wish, endpoint }) => ({
    wish,
    endpoint: endpoint.name,
    item: firstItem(endpoint, wish),
  }));
  const items = new Map(firsts.map(({ wish, item }) => [wish, item]));
  const sought = firsts.filter(({ item }) => item.outcome === 'importable');

  const placed = await withProgress(session, 'Looked up', sought, async ({ wish, endpoint, item }) => {
    try {
      return [
        {
          wish,
          endpoint,
          where: await patiently(session, () => client.whereabouts(endpoint, item.platformId ?? '')),
        },
      ];
    } catch (error) {
      items.set(wish, refusedItem(item, refusalIn(error)));
      return [];
    }
  });

  const planned = specsFor(groupsOf(placed.flat()), choices);
  const trials = await withProgress(session, 'Checked', planned, async (each) => ({
    ...each,
    ...(await tryImport(session, each.group, each.spec)),
  }));
  const flaws = trials.flatMap(({ group, refusal }) => (refusal ? flawsIn(group, refusal) : []));
  if (flaws.length > 0) throw wrongRows(flaws);

  for (const { group, spec, plan, refusal, notes } of trials)
    for (const [index, member] of group.members.entries()) {
      const item = { ...placedItem(member, spec, plan), ...(index === 0 && notes.length > 0 && { notes }) };
      items.set(member.wish, refusal ? refusedItem(item, refusal) : item);
    }
  const plans = trials.flatMap(({ plan }) => plan ?? []);
  return {
    items,
    imports: trials.flatMap(({ group, spec, plan }) =>
      plan ? { spec, wishes: group.members.map(({ wish }) => wish) } : [],
    ),
    hasRefusals: sought.some(({ wish }) => items.get(wish)?.outcome === 'skipped'),
    stopsMachines: plans.some((plan) => plannedFor(plan, FIRST_STOP)),
    doubts: await quotaDoubts(client, plans),
  };
}

async function tryImport(session: Session, { where }: Group, spec: ImportSpec): Promise<Trial> {
  const { client } = session;
  const { kind, managedAs } = where;
  // A column is filled down over disks and deployments alike.
  const notes =
    kind === 'disk' && !managedAs ? ['The disk becomes a kept disk, which has no lease or schedule.'] : [];
  try {
    if (managedAs) {
      const note = kind === 'deployment' && unappliedSettings(spec, await client.deployment(managedAs));
      return { notes: note ? [note] : [] };
    }
    const plan = await patiently(session, () => client.planImport(spec));
    return { plan, notes: [...notes, ...notesOn(plan)] };
  } catch (error) {
    return { refusal: refusalIn(error), notes: [] };
  }
}

const fieldsAtFault: Partial<Record<Problem['code'], string>> = {
  'lease-limit': 'lease',
  'name-taken': 'name',
  forbidden: 'team',
};

/** A refusal that editing a row would mend. Any other is about the platform, and stops only its own row. */
function flawsIn({ members: [first] }: Group, refusal: Problem): string[] {
  const { row } = first?.wish ?? {};
  const field = fieldsAtFault[refusal.code];
  const errors = refusal.errors ?? (field ? [{ path: field, message: explained(refusal) }] : []);
  return row ? errors.map(({ path, message }) => `${row.cellOf(path.replace(/\W.*/, ''))}: ${message}`) : [];
}

/** An endpoint that is down, or a token that has lapsed, says nothing about any one item, and is thrown on. */
function refusalIn(error: unknown): Problem {
  if (!(error instanceof ApiError)) throw error;
  const { status, code } = error.problem;
  if (code === 'platform-refused' || (status < 500 && status !== 401)) return error.problem;
  throw error;
}
