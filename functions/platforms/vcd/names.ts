// Finding vApps and disks by name, which is all that tells of one whose creation went unanswered.
import { Refusal } from '../../../model/problem.ts';
import type { VcdApi } from './api.ts';
import { idBehind, pathOf } from './ids.ts';
import { isInOrgOf } from './vdcs.ts';
import { attribute, type Element } from './xml.ts';

/** vCD keeps a vApp's name unique in the whole organization. */
export async function checkNameIsFree(api: VcdApi, vdc: Element, name: string): Promise<void> {
  if ((await vAppsCalled(api, name, vdc)).length === 0) return;
  throw new Refusal(
    'name-taken',
    `${api.name} already has a vApp called "${name}" that Tenure does not manage. Choose another name.`,
  );
}

/** With `vdc`, only those in its organization. */
export async function vAppsCalled(api: VcdApi, name: string, vdc?: Element): Promise<Element[]> {
  const listed = (await api.query('vApp', { name })).filter(
    (record) =>
      attribute(record, 'name')?.toLowerCase() === name.toLowerCase() && (!vdc || isInOrgOf(vdc, record)),
  );
  // A query goes on listing one that has gone.
  const vApps = await Promise.all(listed.map((record) => api.get(pathOf(idBehind('vapp', record)))));
  return vApps.filter((vApp) => vApp !== undefined);
}

/** Disks' names may repeat, so only a name with the marker in it finds one again. */
export function markedName(name: string, marker: string): string {
  return `${name}-${marker.slice(-12)}`;
}

export async function disksCalled(api: VcdApi, name: string): Promise<Element[]> {
  const listed = await api.query('disk', { name });
  const disks = await Promise.all(listed.map((record) => api.get(pathOf(idBehind('disk', record)))));
  return disks.filter((disk) => disk !== undefined);
}
