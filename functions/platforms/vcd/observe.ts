import {
  absent,
  type Disk,
  type Machine,
  type Observation,
  resourcesIn,
} from '../../../model/observation.ts';
import { type Purpose, type Subject, TryLater } from '../../lifecycle/ports/adapter.ts';
import { readUnlessGone } from './absence.ts';
import { unlessRefused } from './answers.ts';
import type { VcdApi } from './api.ts';
import { idBehind, idOf, machinesIn, pathOf } from './ids.ts';
import { FAILED_CREATION, isDeployed, toMachine } from './machine.ts';
import { listPolicies, withSize } from './policies.ts';
import { withSnapshots } from './snapshots.ts';
import { parentOf } from './vdcs.ts';
import { all, attribute, type Element, one, textAt } from './xml.ts';

export async function observe(api: VcdApi, subject: Subject, purpose: Purpose = {}): Promise<Observation> {
  const vApp = subject.platformId ? await readUnlessGone(api, subject, subject.platformId) : undefined;
  const seen = vApp ? toObservation(vApp) : absent;
  const machines = vApp
    ? await withSnapshots(api, vApp, await withSizes(api, subject, seen.machines), purpose)
    : [];
  const whole = { ...seen, machines, looseDisks: await observeLooseDisks(api, subject, machines) };

  const present = new Set(resourcesIn(whole).map(({ platformId }) => platformId));
  const takenAsGone = subject.inventory
    .filter(({ kind, independent }) => kind === 'deployment' || independent)
    .map(({ platformId }) => platformId)
    .filter((id) => subject.goneIfAbsent?.includes(id) && !present.has(id));
  return takenAsGone.length > 0 ? { ...whole, takenAsGone } : whole;
}

async function withSizes(api: VcdApi, subject: Subject, machines: Machine[]): Promise<Machine[]> {
  if (!machines.some(({ adapterState }) => adapterState?.sizingPolicy)) return machines;
  const policies = await listPolicies(api, subject.adapterState).catch(unlessRefused);
  return policies ? machines.map((machine) => withSize(machine, policies)) : machines;
}

/** One read of a vApp holds its machines in full. */
export function toObservation(vApp: Element): Observation {
  const leaseEnds = ['Deployment', 'Storage'].flatMap(
    (lease) => textAt(vApp, `LeaseSettingsSection/${lease}LeaseExpiration`) ?? [],
  );
  const networks = all(vApp, 'NetworkConfigSection/NetworkConfig');
  const networkIds = new Map(
    networks.flatMap((network) => {
      const parent = one(network, 'Configuration/ParentNetwork');
      return parent ? [[attribute(network, 'networkName') ?? '', idBehind('network', parent)] as const] : [];
    }),
  );
  return {
    exists: true,
    ...(attribute(vApp, 'status') === FAILED_CREATION &&
      all(vApp, 'Children/Vm').length === 0 && { fault: 'vCD lists the vApp as FAILED_CREATION.' }),
    machines: machinesIn(vApp).map((vm) => toMachine(vm, networkIds)),
    looseDisks: [],
    others: [{ kind: 'deployment', name: attribute(vApp, 'name') ?? '', platformId: idOf(vApp) }],
    platformExpiresAt: leaseEnds.map((end) => new Date(end).toISOString()).sort()[0],
    leaseHasFixedTerm: true,
    adapterState: {
      deployed: isDeployed(vApp),
      networks: networks.map((network) => attribute(network, 'networkName')),
      networkIds: Object.fromEntries(networkIds),
    },
  };
}

async function observeLooseDisks(api: VcdApi, subject: Subject, machines: Machine[]): Promise<Disk[]> {
  const attached = new Set(machines.flatMap(({ disks }) => disks.map(({ platformId }) => platformId)));
  const disks: Disk[] = [];
  for (const { platformId, name } of subject.inventory.filter(
    (item) => item.independent && !attached.has(item.platformId),
  )) {
    const disk = await readUnlessGone(api, subject, platformId);
    if (!disk) continue;
    const holder = one(await api.require(`${pathOf(platformId)}/attachedVms`), 'VmReference');
    if (holder) await checkIsElsewhere(api, subject, name, idBehind('vm', holder));
    const inUseElsewhere = holder !== undefined;
    const sizeGb = Number(attribute(disk, 'sizeMb')) / 1024 || 0;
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

/** A disk that passed for someone else's would stay attached, and be deleted with our vApp. */
async function checkIsElsewhere(api: VcdApi, subject: Subject, disk: string, vmId: string): Promise<void> {
  const vm = await api.get(pathOf(vmId));
  if (vm && idBehind('vapp', parentOf(vm)) === subject.platformId)
    throw new TryLater(
      'unavailable',
      `${api.name} has the disk ${disk} on a machine of ${subject.name}, whose vApp does not show it.`,
    );
}
