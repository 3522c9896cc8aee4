// What an endpoint has, and whether Tenure manages it.
import type { Page } from '../../../model/api.ts';
import type { Endpoint } from '../../../model/config.ts';
import { type Found, type Importable, nameLike, type Whereabouts } from '../../../model/import.ts';
import { Refusal } from '../../../model/problem.ts';
import { digest } from '../../rules/digest.ts';
import { holds, ownableAmong } from '../../rules/inventory/import.ts';
import { noSuchEndpoint } from '../admission/new-record.ts';
import { collectEndpointNames } from '../endpoints/names.ts';
import type { Paging } from '../store/paging.ts';
import type { Discovery, Listed, Located } from '../ports/discovery.ts';
import { connectTo, findEndpoint, type Services } from '../services.ts';
import { Owners } from './owners.ts';

export function requireEndpoint(services: Services, name: string): Endpoint {
  const endpoint = findEndpoint(services, name);
  if (endpoint) return endpoint;
  throw new Refusal('not-found', noSuchEndpoint(services, name));
}

async function discoveryOn(services: Services, name: string, placement?: string): Promise<Discovery> {
  const endpoint = requireEndpoint(services, name);
  // Whatever is found is next looked up under every endpoint's name.
  await collectEndpointNames(services);
  return connectTo(services, endpoint, placement).discovery;
}

/** Placements that share a name are each listed as `whose/name`, and that name alone means all of them. */
export function isIn(thing: Found, placement: string | undefined): boolean {
  return !placement || `/${thing.placement}`.toLowerCase().endsWith(`/${placement}`.toLowerCase());
}

function viewOf({ kind, platformId, name, placement }: Found): Found {
  return { kind, platformId, name: nameLike(name), placement };
}

function withFacts(thing: Listed): Importable {
  const { owner = null, machines = null, cpus = null, memoryMb = null, sizeGb = null } = thing;
  const { power = null, createdAt = null, platformExpiresAt = null } = thing;
  return { ...viewOf(thing), owner, machines, cpus, memoryMb, sizeGb, power, createdAt, platformExpiresAt };
}

export async function locate(services: Services, endpoint: string, platformId: string): Promise<Located> {
  const found = await (await discoveryOn(services, endpoint)).locate(platformId);
  if (found) return found;
  throw new Refusal(
    'not-found',
    `${endpoint} has nothing with this id, or does not show it to Tenure’s account.`,
  );
}

export async function whereabouts(
  services: Services,
  endpoint: string,
  platformId: string,
): Promise<Whereabouts> {
  const found = await locate(services, endpoint, platformId);
  const owner = await new Owners(services, endpoint).of(found);
  const { part, unproven } = found;
  // Told that it is managed, its present keeper would let go of it.
  if (owner?.whole && part && !holds(owner, part.platformId))
    throw new Refusal('wrong-state', `${part.name} is in ${owner.name}, which Tenure manages without it.`);
  return {
    ...viewOf(found),
    partId: part?.platformId ?? null,
    managedAs: owner?.name ?? null,
    ownable: unproven ? ownableAmong(unproven) : null,
  };
}

/** By name. */
export async function listUnmanaged(
  services: Services,
  endpoint: string,
  placement: string | undefined,
  { limit, cursor = '' }: Paging,
): Promise<Page<Importable>> {
  const discovery = await discoveryOn(services, endpoint, placement);
  const remaining = (await discovery.list())
    .filter((thing) => isIn(thing, placement))
    .map((thing) => ({ thing, key: `${nameLike(thing.name).toLowerCase()} ${digest(thing.platformId)}` }))
    .filter(({ key }) => key > cursor)
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const page = remaining.slice(0, limit);

  const owners = new Owners(services, endpoint);
  const unmanaged = await Promise.all(
    page.map(async ({ thing }) => ((await owners.of(thing)) ? [] : withFacts(thing))),
  );
  return { items: unmanaged.flat(), ...(remaining.length > limit && { cursor: page.at(-1)?.key }) };
}
