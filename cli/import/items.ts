// The lines of a preview. A list of them, edited, can itself be imported.
import { typeOf } from '../../files/terraform/address.ts';
import { platformOf } from '../../files/terraform/types.ts';
import type { Wish } from '../../files/wish.ts';
import type { EndpointSummary, Plan } from '../../model/api.ts';
import type { ImportOutcome, ImportSettings, ImportSpec } from '../../model/import.ts';
import type { Problem } from '../../model/problem.ts';
import { explained } from '../show/problems.ts';
import type { Placed } from './groups.ts';

export interface Item extends Omit<ImportSettings, 'team'> {
  /** Of its row in a spreadsheet. */
  line?: number;
  /** Set if the file names it. */
  endpoint?: string;
  address: string | null;
  platformId: string | null;
  /** The deployment, or the kept disk, that it becomes part of. */
  name: string | null;
  team: string | null;
  outcome: ImportOutcome;
  reason: string | null;
  ownable?: string[];
  owned?: string[];
  /** What is kept or never deleted, and what its settings will do. */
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
  return {
    ...sourceOf(wish, endpoint.name),
    address,
    platformId,
    name,
    team,
    outcome: reason ? 'skipped' : 'importable',
    reason,
  };
}

function sourceOf(wish: Wish, endpoint: string): Pick<Item, 'line' | 'endpoint'> {
  return { line: wish.row?.line, endpoint: wish.endpoint && endpoint };
}

function whySkipped(endpoint: EndpointSummary, { address, platformId, skip }: Wish): string | undefined {
  if (skip !== undefined || address === undefined) return skip;
  const platform = platformOf(typeOf(address));
  if (!platform) return `Tenure does not import a ${typeOf(address)}.`;
  if (platform !== endpoint.platform)
    return `The resource is on ${platform}, which is not the platform of the endpoint ${endpoint.name}.`;
  return platformId ? undefined : 'The resource has no id.';
}

export function placedItem({ wish, where }: Placed, spec: ImportSpec, plan?: Plan): Item {
  const { name = where.name, team, owner, tags, lease, schedule, management, owned } = spec;
  const { partId, platformId, kind, managedAs, ownable } = where;
  const about = {
    ...sourceOf(wish, spec.endpoint),
    address: wish.address ?? null,
    platformId: partId ?? platformId,
  };
  if (!managedAs)
    return {
      ...about,
      name,
      team: team ? ((plan && plannedFor(plan, 'team')) ?? team) : null,
      owner: owner ?? (plan && plannedFor(plan, 'owner')),
      ...{ tags, lease, schedule, management },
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

export function plannedFor({ changes }: Plan, field: string): string | undefined {
  const to = changes.find((change) => change.field === field)?.to;
  return typeof to === 'string' ? to : undefined;
}

/** What can be confirmed with --owned has a table of its own. */
export function notesOn({ changes }: Plan): string[] {
  return changes.flatMap(({ target, field, to, note }) => {
    if (field === 'disk' && to === 'keep') return `${target} outlives its machine, as a kept disk.`;
    return note && to === 'never deleted' ? `${target} is never deleted. ${note}` : (note ?? []);
  });
}

export function refusedItem(item: Item, refusal: Problem): Item {
  const { code } = refusal;
  const outcome = code === 'not-found' || code === 'missing' ? 'not-found' : 'skipped';
  const advice = code === 'needs-consent' ? ' To take the whole deployment, add --include-unlisted.' : '';
  return { ...item, outcome, reason: explained(refusal) + advice };
}
