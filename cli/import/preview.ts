// Sorts what is to be imported into the deployments that the platform has it in, and tries each as a dry run.
import pLimit from 'p-limit';
import { ApiError, type TenureClient } from '../../client/index.ts';
import type { Wish } from '../../files/import.ts';
import { typeOf } from '../../files/terraform/address.ts';
import { platformOf } from '../../files/terraform/types.ts';
import type { EndpointSummary } from '../../model/api.ts';
import type { ImportOutcome, ImportSpec, Whereabouts } from '../../model/import.ts';
import type { Problem } from '../../model/problem.ts';
import { type Choices, type Group, groupsOf, type Placed, specsFor } from './groups.ts';

export const REQUESTS_AT_A_TIME = 4;

/** One line of a preview. A list of these, edited, can itself be imported. */
export interface Item {
  address: string | null;
  platformId: string | null;
  /** The deployment, or the kept disk, that it becomes part of. */
  name: string | null;
  team: string | null;
  outcome: ImportOutcome;
  reason: string | null;
  ownable?: string[];
  owned?: string[];
}

export interface Preview {
  items: Item[];
  /** The imports that would be accepted, each with its items. */
  imports: { spec: ImportSpec; items: Item[] }[];
  /** Whether something that is on the endpoint was refused. */
  hasRefusals: boolean;
}

type Verdict = Pick<Item, 'outcome' | 'reason'>;

export async function preview(
  client: TenureClient,
  endpoint: EndpointSummary,
  wishes: Wish[],
  choices: Choices,
): Promise<Preview> {
  const limit = pLimit(REQUESTS_AT_A_TIME);
  const result: Preview = { items: [], imports: [], hasRefusals: false };
  const placed: (Placed & { item: Item })[] = [];
  const refuse = (items: Item[], error: unknown) => {
    const verdict = verdictOn(refusalIn(error));
    result.hasRefusals ||= verdict.outcome === 'skipped';
    for (const item of items) Object.assign(item, verdict);
  };

  const lines = wishes.map((wish) => ({ wish, item: itemFor(wish, whyNotFor(endpoint, wish)) }));
  result.items = lines.map(({ item }) => item);
  const found = new Map<Wish, Whereabouts>();
  await limit.map(
    lines.filter(({ item }) => item.outcome === 'importable'),
    async ({ wish, item }) => {
      try {
        found.set(wish, await client.whereabouts(endpoint.name, wish.platformId ?? ''));
      } catch (error) {
        refuse([item], error);
      }
    },
  );
  for (const { wish, item } of lines) {
    const where = found.get(wish);
    if (where) placed.push({ wish, item, where });
  }

  await limit.map(specsFor(endpoint.name, groupsOf(placed), choices), async ({ group, spec }) => {
    const items = group.members.map(({ item }) => item);
    describe(group, spec);
    if (group.where.managedAs) return;
    try {
      await client.planImport(spec);
      result.imports.push({ spec, items });
    } catch (error) {
      refuse(items, error);
    }
  });
  return result;
}

function whyNotFor(endpoint: EndpointSummary, { address, platformId, skip }: Wish): string | undefined {
  if (skip !== undefined || address === undefined) return skip;
  const platform = platformOf(typeOf(address));
  if (!platform) return `Tenure does not import a ${typeOf(address)}.`;
  if (platform !== endpoint.platform)
    return `It is on ${platform}, and the endpoint ${endpoint.name} is ${endpoint.platform}.`;
  return platformId ? undefined : 'It has no id.';
}

function itemFor({ address, platformId, name, team }: Wish, skip: string | undefined): Item {
  return {
    address: address ?? null,
    platformId: platformId ?? null,
    name: name ?? null,
    team: team ?? null,
    outcome: skip ? 'skipped' : 'importable',
    reason: skip ?? null,
  };
}

function describe(
  { where: { name, managedAs, ownable }, members }: Group<{ item: Item }>,
  spec: ImportSpec,
): void {
  // A kept disk's record has a name that no list could give back.
  const shown = managedAs?.includes(':') ? name : (managedAs ?? spec.name);
  for (const { item, where } of members) {
    Object.assign(item, {
      platformId: where.partId ?? where.platformId,
      name: shown,
      team: spec.team ?? null,
    });
    if (managedAs)
      Object.assign(item, { outcome: 'already-managed', reason: `Tenure has it as ${managedAs}.` });
    else if (ownable) Object.assign(item, { ownable, owned: spec.owned });
  }
}

/** An endpoint that is down, or a token that has lapsed, says nothing about any one item. */
export function refusalIn(error: unknown): Problem {
  if (!(error instanceof ApiError)) throw error;
  const { status, code } = error.problem;
  if (code === 'platform-refused' || (status < 500 && status !== 401)) return error.problem;
  throw error;
}

const advice: Partial<Record<Problem['code'], string>> = {
  'needs-consent': ' To take that too, add --include-unlisted.',
};

function verdictOn({ code, detail }: Problem): Verdict {
  const outcome = code === 'not-found' || code === 'missing' ? 'not-found' : 'skipped';
  return { outcome, reason: detail + (advice[code] ?? '') };
}
