// A placement is a business group.
import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import { path } from '../http.ts';
import { pickByName } from '../pick.ts';
import { unlessRefused, type Vra7Api } from './api.ts';
import { CONSUMER, Group } from './wire.ts';

function listAt(api: Vra7Api, ending: '' | '/membership'): Promise<Group[]> {
  const address = path`/identity/api/tenants/${api.tenant}/subtenants` + ending;
  return api.list(address, Group, { $orderby: 'name asc' });
}

/** The tenant's list is for its administrators. Anyone else finds it empty, and has their memberships. */
async function listGroups(api: Vra7Api): Promise<Group[]> {
  const all = await listAt(api, '').catch(unlessRefused);
  return all?.length ? all : listAt(api, '/membership');
}

export async function groupOf(api: Vra7Api, { placement }: Subject): Promise<Group> {
  return pickByName(await listGroups(api), { name: placement, what: 'business group', field: 'placement' });
}

/** To an account that was taken out of a group, all that is in it looks deleted. */
export async function checkGroupIsVisible(
  api: Vra7Api,
  { name, placement, adapterState }: Subject,
): Promise<Group> {
  // Another tenant or installation can have a group of the same name.
  const isIt = (group: Group) =>
    adapterState.groupId ? group.id === adapterState.groupId : [group.id, group.name].includes(placement);
  const memberships = await listAt(api, '/membership').catch(unlessRefused);
  const group = memberships?.find(isIt) ?? (await listGroups(api)).find(isIt);
  if (group) return group;
  throw new Refusal(
    'platform-refused',
    `The account for ${api.name} cannot see the business group ${placement}, so it cannot tell whether ${name} exists. Add it to the group again.`,
  );
}

const text = z.string().nullish();
const Roles = z.object({
  content: z.array(
    z.object({
      scopeRoleRef: text,
      name: text,
      principalId: z.array(z.object({ name: text, domain: text })).nullish(),
    }),
  ),
});
const Owned = z.object({
  content: z.array(
    z.object({
      organization: z.object({ subtenantRef: text }).nullish(),
      owners: z.array(z.object({ ref: text })).nullish(),
    }),
  ),
});
const seeingRoles = ['CSP_SUBTENANT_MANAGER', 'CSP_SUPPORT', 'Business Group Manager', 'Support User'];
/** Of `user@domain` or `DOMAIN\user`. */
const withoutDomain = (user: string) => user.toLowerCase().replaceAll(/^.*\\|@.*/g, '');

/** A plain member is shown only what it owns. A role that came through a directory group shows only by its effect. */
export async function seesWholeGroup(api: Vra7Api, { id }: Group): Promise<boolean> {
  const username = await api.username();
  if (!username) return false;
  const address = path`/identity/api/tenants/${api.tenant}/subtenants/${id}/roles`;
  const roles = await api.get(address, Roles).catch(unlessRefused);
  const hasRole = roles?.content
    .filter(({ scopeRoleRef, name }) => seeingRoles.includes(scopeRoleRef ?? name ?? ''))
    .flatMap(({ principalId }) => principalId ?? [])
    .some(({ name, domain }) =>
      [name, [name, domain].join('@')].some((each) => each?.toLowerCase() === username),
    );
  if (hasRole) return true;

  const { content } = await api.require(`${CONSUMER}/resources`, Owned, { limit: 100 });
  return content.some(
    ({ organization, owners }) =>
      organization?.subtenantRef === id &&
      !!owners?.length &&
      owners.every(({ ref }) => ref && withoutDomain(ref) !== withoutDomain(username)),
  );
}
