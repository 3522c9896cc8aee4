import * as z from 'zod';
import { refuse } from '../protocol.ts';
import type { Failure, Json, Machine } from '../records.ts';
import { flavors, images, lan, west, westernFlavors, westernLanId } from '../seed.ts';
import type { Vra } from '../state.ts';
import { attachDisk, Attachment } from './attachments.ts';
import { destinationOf, find } from './lookup.ts';
import { NewResource } from './protocol.ts';
import { startTask } from './trackers.ts';
import { Constraints, regionFor } from './zones.ts';

export const BootConfig = z.object({ content: z.string().optional() });

const NewNic = z.object({
  fabricNetworkId: z.string().optional(),
  networkId: z.string().optional(),
  deviceIndex: z.int().min(0).optional(),
  addresses: z.array(z.ipv4()).default([]),
});

export const NewMachine = NewResource.extend({
  constraints: Constraints,
  flavor: z.string().optional(),
  flavorRef: z.string().optional(),
  image: z.string().optional(),
  imageRef: z.string().optional(),
  machineCount: z.int().min(1).max(500).default(1),
  nics: z.array(NewNic).default([]),
  disks: z.array(Attachment).default([]),
  bootConfig: BootConfig.optional(),
});
type NewMachine = z.infer<typeof NewMachine>;

export function flavorNamed(wanted: string | undefined, region: string) {
  return (
    (region === west.externalRegionId ? westernFlavors : flavors).find(({ name }) => name === wanted) ??
    refuse(400, `Cannot find a flavor mapping for '${wanted ?? ''}'.`)
  );
}

export function startMachineCreation(vra: Vra, order: NewMachine, owner: string): Json {
  const { name, projectId, description, tags, customProperties, bootConfig, nics } = order;
  const externalRegionId = regionFor(vra, projectId, order.constraints);
  const { cpus, memoryMb } = flavorNamed(order.flavor ?? order.flavorRef, externalRegionId);
  refuseWhatIsUnknown(vra, order);
  // A machine is never outside a deployment: one is made for it if need be.
  const deployment =
    destinationOf(vra, order) ??
    vra.addDeployment({ name: `${name}-${vra.world.uuid()}`, projectId, createdBy: owner });

  const machines = Array.from({ length: order.machineCount }, () =>
    vra.addMachine(deployment, {
      origin: 'iaas',
      component: name,
      type: 'Cloud.Machine',
      provisioningStatus: 'PROVISIONING',
      ...{ cpus, memoryMb, owner, description, tags, customProperties, bootConfig, externalRegionId },
      ...(nics.length > 0 && {
        nics: nics.map((nic, index) => vra.newNic(nic.deviceIndex ?? index, nic.addresses[0])),
      }),
    }),
  );
  return startTask(vra, {
    kind: 'create-machine',
    subject: machines[0] ?? deployment,
    resources: machines.map(({ id }) => `machines/${id}`),
    perform: () =>
      machines.reduce<Failure>((failure, machine) => failure ?? bringUp(vra, machine, order), undefined),
    abandon(reported) {
      if (reported === 'FAILED' && vra.switches.failedCreateLeavesMachine) return;
      for (const machine of machines) vra.removeMachine(machine);
    },
  });
}

function refuseWhatIsUnknown(vra: Vra, { image, imageRef, nics, disks }: NewMachine): void {
  if (!images.some(({ id, name }) => name === (image ?? imageRef) || id === imageRef))
    refuse(400, `Cannot find an image mapping for '${image ?? imageRef ?? ''}'.`);
  // A fabric network's id is not a `networkId`, and the simulator has no other networks.
  if (nics.some(({ fabricNetworkId }) => fabricNetworkId !== lan.id && fabricNetworkId !== westernLanId))
    refuse(400, 'Network not found.');
  for (const { blockDeviceId } of disks) {
    const disk = find(vra, vra.disks, blockDeviceId) ?? refuse(400, 'Block device not found.');
    if (disk.persistent) refuse(400, 'A first class disk cannot be attached while a machine is created.');
  }
}

function bringUp(vra: Vra, machine: Machine, { disks }: NewMachine): Failure {
  if (!vra.machines.has(machine.id)) return 'The machine was deleted while it was being created.';
  for (const { address } of machine.nics.filter(({ isStatic }) => isStatic)) {
    if (!address.startsWith(lan.prefix)) return `The address ${address} is not in ${lan.cidr}.`;
    if (isAllocated(vra, address)) return `The address ${address} is already allocated.`;
  }
  for (const attachment of disks) {
    const failure = attachDisk(vra, machine, attachment);
    if (failure) return failure;
  }
  machine.provisioningStatus = 'READY';
  vra.setPower(machine, 'ON');
  return undefined;
}

function isAllocated(vra: Vra, address: string): boolean {
  return [...vra.machines.values()].some(
    ({ provisioningStatus, nics }) =>
      provisioningStatus !== 'PROVISIONING' && nics.some((nic) => nic.address === address),
  );
}
