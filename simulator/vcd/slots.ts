// Where a disk can sit in a machine.
import type { Slot } from './entities.ts';
import { badRequest } from './refusal.ts';

export const IDE = 1;
const scsi = { busType: '6', buses: 4, units: 16, firstId: 2000 };

/** By `AdapterType`. Independent disks and hardware items name the same adapters by `busType` and `busSubType`. */
const adapters = [
  { type: IDE, busType: '5', busSubType: 'ide', buses: 2, units: 2, firstId: 3000 },
  { type: 2, ...scsi, busSubType: 'buslogic' },
  { type: 3, ...scsi, busSubType: 'lsilogic' },
  { type: 4, ...scsi, busSubType: 'lsilogicsas' },
  { type: 5, ...scsi, busSubType: 'VirtualSCSI' },
  { type: 6, busType: '20', busSubType: 'vmware.sata.ahci', buses: 4, units: 30, firstId: 16_000 },
  { type: 7, busType: '20', busSubType: 'vmware.nvme.controller', buses: 4, units: 15, firstId: 19_000 },
];

export function adapterOf(type: number) {
  return adapters.find((adapter) => adapter.type === type) ?? badRequest(`Invalid adapter type ${type}.`);
}

export function adapterFor(busType = '6', busSubType = busType === '5' ? 'ide' : 'lsilogic') {
  return (
    adapters.find((adapter) => adapter.busType === busType && adapter.busSubType === busSubType) ??
    badRequest(`Invalid bus type ${busType} with subtype "${busSubType}".`)
  );
}

/** As in vSphere it follows from the slot, so a new disk can get the id of one that is gone. */
export function diskIdOf({ adapter, bus, unit }: Slot): string {
  const { firstId, units } = adapterOf(adapter);
  return String(firstId + bus * units + unit);
}

function exists({ adapter, bus, unit }: Slot): boolean {
  const { buses, units, busType } = adapterOf(adapter);
  const isController = busType === scsi.busType && unit === 7;
  return bus >= 0 && bus < buses && unit >= 0 && unit < units && !isController;
}

export function checkSlots(slots: Slot[]): void {
  for (const slot of slots) if (!exists(slot)) badRequest(`Invalid bus ${slot.bus} or unit ${slot.unit}.`);
  if (new Set(slots.map(diskIdOf)).size < slots.length) badRequest('Two disks have the same bus and unit.');
}

export function freeSlot(taken: Slot[], adapter: number, onBus?: number): Slot {
  const { buses, units } = adapterOf(adapter);
  const ids = taken.map(diskIdOf);
  const slots = Array.from({ length: buses * units }, (_, n) => ({
    adapter,
    bus: Math.floor(n / units),
    unit: n % units,
  }));
  return (
    slots.find((slot) => slot.bus === (onBus ?? slot.bus) && exists(slot) && !ids.includes(diskIdOf(slot))) ??
    badRequest('The bus has no free unit.')
  );
}
