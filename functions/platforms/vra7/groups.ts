// A placement is a business group.
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import { path } from '../http.ts';
import { pickByName } from '../pick.ts';
import { unlessRefused, type Vra7Api } from './api.ts';
import { Group } from './wire.ts';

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
): Promise<void> {
  // Another tenant or installation can have a group of the same name.
  const isIt = (group: Group) =>
    adapterState.groupId ? group.id === adapterState.groupId : [group.id, group.name].includes(placement);
  const memberships = await listAt(api, '/membership').catch(unlessRefused);
  if (memberships?.some(isIt) || (await listGroups(api)).some(isIt)) return;
  throw new Refusal(
    'platform-refused',
    `The account for ${api.name} cannot see the business group ${placement}, so it cannot tell whether ${name} exists. Add it to the group again.`,
  );
}
