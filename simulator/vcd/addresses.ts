// Who has which IP address.
import { isIPv4 } from 'node:net';
import type { Nic, OrgNetwork, Subnet, VApp, Vm } from './entities.ts';
import { fail } from './refusal.ts';
import type { Vcd } from './state.ts';

export const toNumber = (address: string) =>
  address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
const toAddress = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join('.');

export function isInSubnet(address: string, { gateway, netmask }: Subnet): boolean {
  return isIPv4(address) && ((toNumber(address) ^ toNumber(gateway)) & toNumber(netmask)) === 0;
}

/** The network on which a NIC's address must be unique: a bridged vApp network is its parent. */
export function segmentOf({ networks }: Pick<VApp, 'networks'>, nic: Nic): OrgNetwork | undefined {
  const network = networks.find(({ name }) => name === nic.network);
  return network?.fenceMode === 'bridged' ? network.parent : network;
}

export function addressesOn(segment: OrgNetwork, machines: Vm[]): string[] {
  return machines.flatMap(({ vapp, nics }) =>
    nics.flatMap((nic) => (segmentOf(vapp, nic)?.uuid === segment.uuid && nic.address) || []),
  );
}

function freeAddress({ first, last }: Subnet, taken: string[], from: 'first' | 'last'): string | undefined {
  const used = new Set(taken.map(toNumber));
  const [low, high] = [toNumber(first), toNumber(last)];
  for (let step = 0; step <= high - low; step++) {
    const candidate = from === 'first' ? low + step : high - step;
    if (!used.has(candidate)) return toAddress(candidate);
  }
  return undefined;
}

/** Gives NICs their addresses, keeping those that `vm` has. Clashes and empty pools show only here, in the task. */
export function withAddresses(vcd: Vcd, vapp: VApp, wanted: Nic[], vm?: Vm): Nic[] {
  const nics = wanted.map((nic) => {
    const before = vm?.nics.find(({ index }) => index === nic.index);
    const kept = before?.network === nic.network && before.mode === nic.mode ? before.address : undefined;
    return {
      ...nic,
      address: nic.mode === 'MANUAL' ? nic.address : kept,
      mac: nic.mac ?? before?.mac ?? vcd.newMac(),
    };
  });

  for (const nic of nics) {
    const segment = segmentOf(vapp, nic);
    if (!segment) continue;
    const own = nics.filter((other) => other !== nic && segmentOf(vapp, other) === segment);
    const taken = [
      segment.subnet.gateway,
      ...addressesOn(
        segment,
        vcd.machines.filter((other) => other !== vm),
      ),
      ...own.flatMap(({ address }) => address ?? []),
    ];
    if (nic.address && taken.includes(nic.address))
      fail(`The following IP/MAC addresses have already been used: IP addresses: ${nic.address}.`);
    if (nic.mode === 'POOL')
      nic.address ??=
        (segment.subnet.isDhcpOnly ? undefined : freeAddress(segment.subnet, taken, 'first')) ??
        fail(`Network "${segment.name}" has no free IP address.`);
  }
  return nics;
}

/** A DHCP address is reported by the guest, some time after it is up. */
export function awaitDhcp(vcd: Vcd, vm: Vm): void {
  vcd.world.after(vcd.switches.dhcpLagMs, () => {
    if (vm.power !== 'on' || !vcd.switches.guestTools) return;
    for (const nic of vm.nics) {
      const segment = segmentOf(vm.vapp, nic);
      if (segment && nic.mode === 'DHCP' && nic.connected)
        nic.address ??= freeAddress(segment.subnet, addressesOn(segment, vcd.machines), 'last');
    }
  });
}
