// The VDC that a placement names, and what it offers.
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import { sameName } from '../../rules/goals/context.ts';
import type { VcdApi } from './api.ts';
import { idBehind } from './ids.ts';
import { pick, referencesIn } from './references.ts';
import { all, attribute, type Element } from './xml.ts';

const fullNameOf = (vdc: Element) => `${attribute(vdc, 'orgName') ?? ''}/${attribute(vdc, 'name') ?? ''}`;

/** A VDC goes with its organization if that is how it was `asked` for, or if its name alone could mean another. */
export function placementOf(vdc: Element, vdcs: Element[], asked: string): string {
  const name = attribute(vdc, 'name') ?? '';
  const isShared = vdcs.some((other) => other !== vdc && attribute(other, 'name') === name);
  return isShared || sameName(asked, fullNameOf(vdc)) ? fullNameOf(vdc) : name;
}

/** The provider sees the VDCs of every organization, so one can also be named as organization/VDC. */
export async function vdcStateOf(api: VcdApi, { placement, adapterState }: Subject) {
  if (adapterState.vdcId) return adapterState;
  const vdcs = referencesIn('vdc', await api.query('orgVdc'));
  const inOrg = vdcs.find(({ element }) => placement === fullNameOf(element));
  const { id, element } = inOrg ?? pick(vdcs, placement, 'VDC', 'placement');
  return { vdcId: id, isFastProvisioned: attribute(element, 'isFastProvisioned') === 'true' };
}

export const parentOf = (entity: Element) =>
  all(entity, 'Link').find((link) => attribute(link, 'rel') === 'up');

/** Whether a record of the provider's query is about the organization that has this VDC. */
export function isInOrgOf(vdc: Element, record: Element): boolean {
  const uuid = idBehind('org', parentOf(vdc)).split(':').at(-1) ?? '';
  return attribute(record, 'org')?.endsWith(uuid) ?? true;
}

export const networksOf = (vdc: Element) => referencesIn('network', all(vdc, 'AvailableNetworks/Network'));
export const storageProfilesOf = (vdc: Element) =>
  referencesIn('vdcstorageProfile', all(vdc, 'VdcStorageProfiles/VdcStorageProfile'));
