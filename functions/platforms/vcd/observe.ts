import { absent, type Disk, type Machine, type Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import type { VcdApi } from './api.ts';
import { pathOf, pathOfVdc } from './ids.ts';
import { FAILED_CREATION, toMachine } from './machine.ts';
import { all, attribute, type Element, textAt } from './xml.ts';

export async function observe(api: VcdApi, subject: Subject): Promise<Observation> {
  const vApp = subject.platformId ? await readUnlessGone(api, subject, subject.platformId) : undefined;
  const seen = vApp ? toObservation(vApp) : absent;
  return { ...seen, looseDisks: await observeLooseDisks(api, subject, seen.machines) };
}

/** One read of a vApp holds its machines in full. */
export function toObservation(vApp: Element): Observation {
  const leaseEnds = ['Deployment', 'Storage'].flatMap(
    (lease) => textAt(vApp, `LeaseSettingsSection/${lease}LeaseExpiration`) ?? [],
  );
  return {
    exists: true,
    ...(attribute(vApp, 'status') === FAILED_CREATION &&
      all(vApp, 'Children/Vm').length === 0 && { fault: 'vCD lists the vApp as FAILED_CREATION.' }),
    machines: all(vApp, 'Children/Vm').map(toMachine),
    looseDisks: [],
    others: [
      { kind: 'deployment', name: attribute(vApp, 'name') ?? '', platformId: attribute(vApp, 'id') ?? '' },
    ],
    platformExpiresAt: leaseEnds.map((end) => new Date(end).toISOString()).sort()[0],
    leaseHasFixedTerm: true,
    adapterState: {
      deployed: attribute(vApp, 'deployed') === 'true',
      networks: all(vApp, 'NetworkConfigSection/NetworkConfig').map((network) =>
        attribute(network, 'networkName'),
      ),
    },
  };
}

/** A 403 means gone only if the VDC can be read, which also proves the session, and does not list it. */
export async function readUnlessGone(
  api: VcdApi,
  { name, placement, adapterState }: Subject,
  id: string,
): Promise<Element | undefined> {
  const entity = await api.get(pathOf(id));
  if (entity) return entity;

  const vdc = await api.get(pathOfVdc(adapterState));
  const isListed = all(vdc, 'ResourceEntities/ResourceEntity').some((listed) =>
    attribute(listed, 'href')?.endsWith(pathOf(id)),
  );
  if (vdc && !isListed) return undefined;
  throw new Refusal(
    'platform-refused',
    vdc
      ? `${id} of ${name} is still in ${placement}, but ${api.name} does not let this account read it. Restore its rights.`
      : `Tenure cannot tell whether ${name} still exists: ${api.name} does not let this account read the VDC ${placement}. ` +
          'Restore that access, unless the VDC is gone.',
    { remedy: vdc ? undefined : { kind: 'release', params: { deployment: name } } },
  );
}

async function observeLooseDisks(api: VcdApi, subject: Subject, machines: Machine[]): Promise<Disk[]> {
  const attached = new Set(machines.flatMap(({ disks }) => disks.map(({ platformId }) => platformId)));
  const disks: Disk[] = [];
  for (const { platformId, name } of subject.inventory.filter(
    (item) => item.independent && !attached.has(item.platformId),
  )) {
    const disk = await readUnlessGone(api, subject, platformId);
    if (!disk) continue;
    const inUseElsewhere =
      all(await api.require(`${pathOf(platformId)}/attachedVms`), 'VmReference').length > 0;
    const sizeGb = Number(attribute(disk, 'sizeMb')) / 1024;
    disks.push({
      name,
      platformId,
      sizeGb,
      boot: false,
      independent: true,
      growsOffline: true,
      inUseElsewhere,
    });
  }
  return disks;
}
