// The lines of a preview. A list of them, edited, can itself be imported.
import type { Wish } from '../../files/import.ts';
import { typeOf } from '../../files/terraform/address.ts';
import { platformOf } from '../../files/terraform/types.ts';
import type { EndpointSummary, Plan } from '../../model/api.ts';
import type { ImportOutcome, ImportSpec } from '../../model/import.ts';
import type { Problem } from '../../model/problem.ts';
import { explained } from '../show/problems.ts';
import type { Placed } from './groups.ts';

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
  /** What comes with it and is kept or never deleted, each with the reason. */
  notes?: string[];
}

/** An item once its import has been asked for. */
export interface Result extends Omit<Item, 'outcome'> {
  outcome: ImportOutcome | 'imported' | 'importing' | 'failed';
  operationId?: string;
}

/** What can be said without asking the service. */
export function firstItem(endpoint: EndpointSummary, wish: Wish): Item {
  const { address = null, platformId = null, name = null, team = null } = wish;
  const reason = whySkipped(endpoint, wish) ?? null;
  return { address, platformId, name, team, outcome: reason ? 'skipped' : 'importable', reason };
}

function whySkipped(endpoint: EndpointSummary, { address, platformId, skip }: Wish): string | undefined {
  if (skip !== undefined || address === undefined) return skip;
  const platform = platformOf(typeOf(address));
  if (!platform) return `Tenure does not import a ${typeOf(address)}.`;
  if (platform !== endpoint.platform)
    return `It is on ${platform}, and the endpoint ${endpoint.name} is ${endpoint.platform}.`;
  return platformId ? undefined : 'It has no id.';
}

export function placedItem({ wish, where }: Placed, { name = where.name, team, owned }: ImportSpec): Item {
  const { partId, platformId, kind, managedAs, ownable } = where;
  const about = { address: wish.address ?? null, platformId: partId ?? platformId };
  if (!managedAs)
    return {
      ...about,
      name,
      team: team ?? null,
      outcome: 'importable',
      reason: null,
      ...(ownable && { ownable, owned }),
    };
  // A kept disk's record has a name that a list could not give back.
  const shown = kind === 'disk' ? where.name : managedAs;
  return {
    ...about,
    name: shown,
    team: null,
    outcome: 'already-managed',
    reason: `Tenure has it as ${managedAs}.`,
  };
}

/** What can be confirmed with --owned has a table of its own. */
export function notesOn({ changes }: Plan): string[] {
  return changes.flatMap(({ target, to, note }) => {
    if (to === 'keep') return `${target} outlives its machine, as a kept disk.`;
    return note ? `${target} is never deleted. ${note}` : [];
  });
}

export function refusedItem(item: Item, refusal: Problem): Item {
  const { code } = refusal;
  const outcome = code === 'not-found' || code === 'missing' ? 'not-found' : 'skipped';
  const advice = code === 'needs-consent' ? ' To take that too, add --include-unlisted.' : '';
  return { ...item, outcome, reason: explained(refusal) + advice };
}
