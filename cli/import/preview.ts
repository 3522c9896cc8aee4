// Sorts what is to be imported into the deployments that the platform has it in, and tries each as a dry run.
import pLimit from 'p-limit';
import { ApiError, type TenureClient } from '../../client/index.ts';
import type { Wish } from '../../files/import.ts';
import type { EndpointSummary } from '../../model/api.ts';
import type { ImportSpec } from '../../model/import.ts';
import type { Problem } from '../../model/problem.ts';
import { type Choices, groupsOf, specsFor } from './groups.ts';
import { firstItem, type Item, notesOn, placedItem, refusedItem } from './items.ts';

export const REQUESTS_AT_A_TIME = 4;

export interface Preview {
  /** In the file's order. */
  items: Map<Wish, Item>;
  /** The imports that would be accepted, each with the wishes that it grants. */
  imports: { spec: ImportSpec; wishes: Wish[] }[];
  /** Whether something that is on the endpoint was refused. */
  hasRefusals: boolean;
}

export async function preview(
  client: TenureClient,
  endpoint: EndpointSummary,
  wishes: Wish[],
  choices: Choices,
): Promise<Preview> {
  const limit = pLimit(REQUESTS_AT_A_TIME);
  const items = new Map(wishes.map((wish) => [wish, firstItem(endpoint, wish)]));
  const sought = [...items].filter(([, { outcome }]) => outcome === 'importable');

  const placed = await limit.map(sought, async ([wish, item]) => {
    try {
      return [{ wish, where: await client.whereabouts(endpoint.name, item.platformId ?? '') }];
    } catch (error) {
      items.set(wish, refusedItem(item, refusalIn(error)));
      return [];
    }
  });

  const planned = specsFor(endpoint.name, groupsOf(placed.flat()), choices);
  const imports = await limit.map(planned, async ({ group: { where, members }, spec }) => {
    const { notes = [], refusal } = where.managedAs ? {} : await tryImport(client, spec);
    for (const [index, member] of members.entries()) {
      const item = { ...placedItem(member, spec), ...(index === 0 && notes.length > 0 && { notes }) };
      items.set(member.wish, refusal ? refusedItem(item, refusal) : item);
    }
    return (where.managedAs ?? refusal) ? [] : [{ spec, wishes: members.map(({ wish }) => wish) }];
  });

  return {
    items,
    imports: imports.flat(),
    hasRefusals: sought.some(([wish]) => items.get(wish)?.outcome === 'skipped'),
  };
}

async function tryImport(
  client: TenureClient,
  spec: ImportSpec,
): Promise<{ notes?: string[]; refusal?: Problem }> {
  try {
    return { notes: notesOn(await client.planImport(spec)) };
  } catch (error) {
    return { refusal: refusalIn(error) };
  }
}

/** An endpoint that is down, or a token that has lapsed, says nothing about any one item, and is thrown on. */
export function refusalIn(error: unknown): Problem {
  if (!(error instanceof ApiError)) throw error;
  const { status, code } = error.problem;
  if (code === 'platform-refused' || (status < 500 && status !== 401)) return error.problem;
  throw error;
}
