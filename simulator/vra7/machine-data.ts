// What the catalog shows of a machine, in whichever shape it is asked for.
import { offeredOn } from './offers.ts';
import { Complex, timestamp } from './protocol.ts';
import { type Json, macAddressOf, type Machine, storageOf } from './records.ts';
import type { Vra } from './state.ts';

/** A machine's lease is never quite its deployment's. */
const LEASE_SKEW_MS = 4000;

function asShown({ world }: Vra, machine: Machine): Machine {
  return machine.stale && world.now < machine.stale.until ? machine.stale.machine : machine;
}

/** Free text. */
export function statusOf(vra: Vra, machine: Machine): string {
  const { power, transition, parked } = asShown(vra, machine);
  const word = { on: 'On', off: 'Off', suspended: vra.switches.suspendedStatus }[power];
  return parked ? `${word} (Reconfigure failed, waiting to retry)` : (transition ?? word);
}

export function machineData(vra: Vra, actual: Machine): Json {
  const machine = asShown(vra, actual);
  const { leaseEnd, item, group } = vra.deploymentOf(actual);
  const { serial, addressAt } = machine;
  const usual = `10.7.${Math.floor(serial / 250)}.${(serial % 250) + 1}`;
  const address = vra.world.now < addressAt ? '' : (machine.address ?? usual);
  // A flag is there or not, and never false. ChangeOwner is there although no such action is listed.
  const flags = ['ChangeOwner', ...offeredOn(vra, actual).map(({ binding }) => binding.replace(/.*\./, ''))];
  return {
    ...machine.properties,
    ...Object.fromEntries(flags.map((flag) => [flag, true])),
    Component: machine.component,
    MachineName: machine.name,
    MachineCPU: machine.cpus,
    MachineMemory: machine.memoryMb,
    MachineStorage: storageOf(machine),
    MachineType: 'Virtual',
    MachineBlueprintName: item.name,
    MachineGroupName: group.name,
    MachineDailyCost: 0.5,
    MachineExpirationDate: timestamp(leaseEnd && leaseEnd + LEASE_SKEW_MS),
    EXTERNAL_REFERENCE_ID: `vm-${serial}`,
    machineId: machine.machineId,
    ip_address: address,
    DISK_VOLUMES: machine.disks.map(
      ({ serial, sizeGb, label }, place) =>
        new Complex('dynamicops.api.model.DiskInputModel', {
          DISK_INPUT_ID: `DISK_INPUT_ID${vra.switches.diskIdsShift ? place + 1 : serial}`,
          DISK_CAPACITY: sizeGb,
          ...(label !== null && { DISK_LABEL: label }),
        }),
    ),
    NETWORK_LIST: [
      new Complex('dynamicops.api.model.NetworkViewModel', {
        NETWORK_NAME: 'lan',
        NETWORK_MAC_ADDRESS: macAddressOf(machine),
      }),
    ],
    // No source has the fields of an item.
    SNAPSHOT_LIST: machine.snapshots.map(() => new Complex('dynamicops.api.model.SnapshotViewModel', {})),
  };
}
