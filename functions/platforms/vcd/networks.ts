// A new machine's networks, and where its addresses come from.
import { BlockList } from 'node:net';
import * as z from 'zod';
import type { Observation } from '../../../model/observation.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { MachineSpec, NetworkSpec } from '../../../model/spec.ts';
import { pickByName } from '../pick.ts';
import type { VcdApi } from './api.ts';
import { idBehind, idIn, pathOf } from './ids.ts';
import { networksOf } from './vdcs.ts';
import { all, attribute, type Element, one, textAt } from './xml.ts';

export const Network = z.object({ name: z.string(), href: z.string(), hasPool: z.boolean() });
export type Network = z.infer<typeof Network>;

/** For each of a vApp's networks, by its name, the id of the organization network that it leads to. */
export const NetworkIds = z.record(z.string(), z.string()).catch({});

interface Nic {
  wanted: NetworkSpec;
  network: Network;
  field: string;
}

export function modeOf({ address, addressing }: NetworkSpec, network: Network | undefined) {
  if (address) return 'MANUAL';
  return network?.hasPool && addressing !== 'dhcp' ? 'POOL' : 'DHCP';
}

export async function networkFor(
  read: (path: string) => Promise<Element>,
  vdc: Element,
  { address, addressing, ...wanted }: NetworkSpec,
  field: string,
): Promise<Network> {
  const { id, href, name } = pickByName(networksOf(vdc), { name: wanted.name, what: 'network', field });
  const scopes = all(await read(pathOf(id)), 'Configuration/IpScopes/IpScope');
  const hasPool = scopes.some((scope) => one(scope, 'IpRanges/IpRange'));
  const path = `${field}.addressing`;
  if (address && addressing)
    throw invalidInput({ path, message: 'Give either an address, or where one comes from.' });
  if (addressing === 'pool' && !hasPool)
    throw invalidInput({ path, message: `${name} has no pool of addresses. Use DHCP, or give an address.` });
  if (address) checkAddress(address, scopes, name, field);
  return { name, href, hasPool };
}

/** Checks the NICs of all new machines together, against each other and against the vApp as it was `seen`. */
export async function checkNics(
  api: VcdApi,
  machines: MachineSpec[],
  recipes: Record<string, { networks: Network[] }>,
  seen: Observation | undefined,
): Promise<void> {
  const nics = machines.flatMap(({ name, networks = [] }, at) =>
    // On a retry, some of them have their addresses already.
    seen?.machines.some((made) => made.name === name)
      ? []
      : networks.flatMap((wanted, index): Nic[] => {
          const network = recipes[name]?.networks[index];
          return network ? [{ wanted, network, field: `machines[${at}].networks[${index}]` }] : [];
        }),
  );
  checkNamesDiffer(nics, seen);
  await checkPoolsHaveRoom(
    api,
    nics.filter(({ wanted, network }) => modeOf(wanted, network) === 'POOL'),
  );
}

/** A NIC names its network, so it would end up on whichever of the two the vApp had first. */
function checkNamesDiffer(nics: Nic[], seen: Observation | undefined): void {
  const ids = new Map(Object.entries(NetworkIds.parse(seen?.adapterState?.networkIds)));
  for (const { network, field } of nics) {
    const [id, first] = [idIn('network', network.href), ids.get(network.name)];
    if (first && first !== id)
      throw invalidInput({
        path: field,
        message: `A vApp can have only one network called ${network.name}, and this one has ${first}.`,
      });
    ids.set(network.name, id);
  }
}

async function checkPoolsHaveRoom(api: VcdApi, nics: Nic[]): Promise<void> {
  for (const record of nics.length > 0 ? await api.query('orgVdcNetwork') : []) {
    const total = Number(attribute(record, 'totalIpCount'));
    const free = total - Number(attribute(record, 'usedIpCount'));
    const needed = nics.filter(
      ({ network }) => idIn('network', network.href) === idBehind('network', record),
    ).length;
    if (total > 0 && needed > Math.max(free, 0))
      throw invalidInput({
        path: 'machines',
        message: `The machines need ${needed} addresses on ${attribute(record, 'name') ?? ''}, whose pool has ${free} free.`,
      });
  }
}

export function checkAddressesAreFree(machines: MachineSpec[], seen: Observation): void {
  for (const { name, address } of machines.flatMap(({ networks = [] }) => networks)) {
    const holder = seen.machines.find(({ networks }) =>
      networks?.some((nic) => address && [nic.name, nic.id].includes(name) && nic.address === address),
    );
    if (holder)
      throw invalidInput({
        path: 'machines',
        message: `${holder.name} already has ${address ?? ''} on ${name}.`,
      });
  }
}

function checkAddress(address: string, scopes: Element[], network: string, at: string): void {
  const subnets = scopes.flatMap((scope) => {
    const [gateway, netmask] = [textAt(scope, 'Gateway'), textAt(scope, 'Netmask')];
    const ones = netmask
      ?.split('.')
      .reduce((count, byte) => count + Number(byte).toString(2).replaceAll('0', '').length, 0);
    return gateway && ones ? { gateway, ones } : [];
  });
  const allowed = new BlockList();
  for (const { gateway, ones } of subnets) allowed.addSubnet(gateway, ones);
  if (subnets.some(({ gateway }) => gateway === address)) {
    throw invalidInput({ path: `${at}.address`, message: `${address} is the gateway of ${network}.` });
  }
  if (subnets.length === 0 || allowed.check(address)) return;
  const ranges = subnets.map(({ gateway, ones }) => `${gateway}/${ones}`).join(', ');
  throw invalidInput({
    path: `${at}.address`,
    message: `${address} is not in ${network}, which is ${ranges}.`,
  });
}
