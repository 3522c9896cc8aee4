// vApps and independent disks that were made without Tenure.
import * as z from 'zod';
import type { Facts } from '../../../model/import.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Discovery, Listed, Located } from '../../lifecycle/ports/discovery.ts';
import { timeIn } from '../dates.ts';
import type { VcdApi } from './api.ts';
import { idBehind, idIn, pathOf } from './ids.ts';
import { startOrderOf } from './start-order.ts';
import { parentOf, placementOf } from './vdcs.ts';
import { attribute, type Element, one } from './xml.ts';

const URN = /^urn:vcloud:(vapp|vm|disk):[\da-f-]{36}$/;

const Count = z.coerce.number().optional().catch(undefined);

const nameOf = (element: Element) => attribute(element, 'name') ?? '';

/** Terraform's state can have an address in place of an id. Only its end is used. */
const asUrn = (id: string) => id.replace(/^https?:.*\/api\/vapp\/(vapp|vm)-/, 'urn:vcloud:$1:');

export function discoveryOf(api: VcdApi, asked: string): Discovery {
  return { list: () => list(api, asked), locate: (id) => locate(api, asUrn(id.toLowerCase()), asked) };
}

async function list(api: VcdApi, asked: string): Promise<Listed[]> {
  const [vApps, disks] = await Promise.all([api.query('vApp'), api.query('disk')]);
  const vdcs = api.isProvider ? await api.query('orgVdc') : [];
  const placements = new Map(vdcs.map((vdc) => [idBehind('vdc', vdc), placementOf(vdc, vdcs, asked)]));
  const listed = (kind: Listed['kind'], record: Element): Listed => ({
    kind,
    platformId: idBehind(kind === 'disk' ? 'disk' : 'vapp', record),
    name: nameOf(record),
    placement:
      placements.get(idIn('vdc', attribute(record, 'vdc') ?? '')) ?? attribute(record, 'vdcName') ?? '',
    ...factsIn(record),
  });
  return [
    ...vApps.map((vApp) => listed('deployment', vApp)),
    ...disks.filter((disk) => attribute(disk, 'isAttached') !== 'true').map((disk) => listed('disk', disk)),
  ];
}

const powers: Record<string, Facts['power']> = {
  POWERED_ON: 'on',
  POWERED_OFF: 'off',
  SUSPENDED: 'suspended',
  MIXED: 'mixed',
};

/** The schema leaves a vApp record's size and lease among its "other attributes", so any may be absent. */
export function factsIn(record: Element): Partial<Facts> {
  const count = (name: string) => Count.parse(attribute(record, name));
  const sizeMb = count('sizeMb') ?? (count('sizeB') ?? 0) / 2 ** 20;
  const leaseEnds = ['autoUndeployDate', 'autoDeleteDate'].flatMap(
    (end) => timeIn(attribute(record, end)) ?? [],
  );
  return {
    owner: attribute(record, 'ownerName'),
    machines: count('numberOfVMs'),
    cpus: count('numberOfCpus'),
    memoryMb: count('memoryAllocationMB'),
    sizeGb: sizeMb ? sizeMb / 1024 : undefined,
    power: powers[attribute(record, 'status') ?? ''],
    createdAt: timeIn(attribute(record, 'creationDate')),
    platformExpiresAt: leaseEnds.sort()[0],
  };
}

/** A standalone machine is in a vApp too, which vCD made for it. */
async function locate(api: VcdApi, platformId: string, asked: string): Promise<Located | undefined> {
  const kind = URN.exec(platformId)?.[1];
  const entity = kind && (await api.get(pathOf(platformId)));
  if (!entity) return undefined;

  const self = { name: nameOf(entity), platformId };
  const holderId =
    kind === 'vm'
      ? idBehind('vapp', parentOf(entity))
      : kind === 'disk' && (await machineWith(api, platformId));
  if (holderId) {
    const holder = await locate(api, holderId, asked);
    return holder && { ...holder, part: self };
  }
  const vdc = await vdcOf(api, entity, asked);
  const owner = one(entity, 'Owner/User');
  return {
    kind: kind === 'disk' ? 'disk' : 'deployment',
    ...self,
    ...vdc,
    owner: owner && nameOf(owner),
    listsMachines: true,
    order: startOrderOf(entity),
  };
}

async function machineWith(api: VcdApi, diskId: string): Promise<string | undefined> {
  const machine = one(await api.require(`${pathOf(diskId)}/attachedVms`), 'VmReference');
  return machine && idBehind('vm', machine);
}

async function vdcOf(
  api: VcdApi,
  entity: Element,
  asked: string,
): Promise<Pick<Located, 'placement' | 'adapterState'>> {
  const vdcId = idBehind('vdc', parentOf(entity));
  const vdcs = await api.query('orgVdc');
  const vdc = vdcs.find((record) => idBehind('vdc', record) === vdcId);
  if (!vdc)
    throw new Refusal(
      'platform-refused',
      `${api.name} does not let this account see the VDC that ${nameOf(entity)} is in.`,
    );
  return {
    placement: placementOf(vdc, vdcs, asked),
    adapterState: { vdcId, isFastProvisioned: attribute(vdc, 'isFastProvisioned') === 'true' },
  };
}
