// Which offerings a caller sees, and what each version says.
import type { Page } from '../../../model/api.ts';
import { Name } from '../../../model/fields.ts';
import { Offering, type OfferingRecord, type OfferingView } from '../../../model/offering.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { suggest } from '../../../model/wording.ts';
import { hasAnyRole, may } from '../../rules/teams/rights.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { pageOf, type Paging } from '../store/paging.ts';
import { readParts } from '../store/payload.ts';

export type Version = Pick<OfferingRecord, 'name' | 'version' | 'parts'>;

export const sealOf = (name: string) => `offering#${name.toLowerCase()}` as const;

export async function definitionAt(services: Services, { name, parts }: Version): Promise<Offering> {
  return Offering.parse(
    JSON.parse(await services.encryptor.decrypt(await readParts(services, parts), sealOf(name))),
  );
}

function isVisible({ rights }: Services, { teams, isDeleted }: OfferingRecord): boolean {
  if (isDeleted) return false;
  return rights.isAdmin || (teams ? teams.some((team) => may(rights, 'viewer', team)) : hasAnyRole(rights));
}

export async function offeringView(services: Services, record: OfferingRecord): Promise<OfferingView> {
  const { name, version, endpoint, lease, usualSize } = record;
  const { spec, teams, ...open } = await definitionAt(services, record);
  const { rights } = services;
  return {
    ...{ name, version, ...open, endpoint, lease, usualSize },
    teams: teams?.filter((team) => may(rights, 'viewer', team)),
    ...(rights.isAdmin && { spec, history: record.history.map(({ key, ...edit }) => edit) }),
  };
}

function visibleOfferings<Item>(
  services: Services,
  paging: Paging,
  show: (record: OfferingRecord) => Item | Promise<Item>,
) {
  return pageOf(services, { index: 'list', pk: partitions.offerings }, paging, async (key) => {
    const stored = await services.store.offerings.readAt(key);
    return stored && isVisible(services, stored.value) ? show(stored.value) : undefined;
  });
}

export function listOfferings(services: Services, paging: Paging): Promise<Page<OfferingView>> {
  return visibleOfferings(services, paging, (record) => offeringView(services, record));
}

/** With `field`, it is a request's own field that is wrong. */
export async function requireOffering(
  services: Services,
  name: string,
  field?: string,
): Promise<OfferingRecord> {
  const record = Name.safeParse(name).success ? await services.store.offerings.get(name) : undefined;
  if (record && isVisible(services, record)) return record;
  const { items } = await visibleOfferings(services, { limit: 200 }, (other) => other.name);
  const message = `There is no offering "${name.slice(0, 80)}". ${suggest(name, items)}`.trim();
  throw field ? invalidInput({ path: field, message }) : new Refusal('not-found', message);
}
