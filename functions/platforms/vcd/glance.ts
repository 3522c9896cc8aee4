// Every vApp that the account sees, from two queries.
import type { Glimpse } from '../../../model/observation.ts';
import { byHolder } from '../../rules/inventory/unmanaged.ts';
import type { VcdApi } from './api.ts';
import { factsIn } from './discovery.ts';
import { idBehind, idIn } from './ids.ts';
import { attribute, type Element } from './xml.ts';

/** All that a machine's record says of its disks. It may count memory and snapshots too, and old servers lack it. */
const STORAGE = 'totalStorageAllocatedMb';

const attributesOf = (record: Element) =>
  Array.from(record.attributes, ({ name, value }) => `${name}=${value}`).sort();

export async function glance(api: VcdApi, most: number): Promise<Map<string, Glimpse>> {
  const vms = await api.query('vm', { isVAppTemplate: 'false' }, { most });
  const vmsIn = byHolder(vms, (vm) => idIn('vapp', attribute(vm, 'container') ?? ''));
  const glimpses = new Map<string, Glimpse>();
  for (const vApp of await api.query('vApp', {}, { most })) {
    const id = idBehind('vapp', vApp);
    const facts = [vApp, ...vmsIn(id)].map(attributesOf);
    if (vmsIn(id).length > 0 && vmsIn(id).every((vm) => attribute(vm, STORAGE)))
      glimpses.set(id, { facts, platformExpiresAt: factsIn(vApp).platformExpiresAt ?? undefined });
  }
  return glimpses;
}
