// The day-2 actions of a machine, when each is valid, and what it does.
import { type Action, capacityGb, updateTags } from './actions.ts';
import { cloudOf, clouds } from './clouds.ts';
import {
  deleteSnapshot,
  growDisk,
  rebootGuest,
  resize,
  restart,
  revertToSnapshot,
  shutDownGuest,
  takeSnapshot,
} from './hardware.ts';
import { type InputSchema, inputsOf } from './inputs.ts';
import type { Deployment, Json, Machine } from './records.ts';
import { flavors } from './seed.ts';
import type { Vra } from './state.ts';
import { linkTo } from './views.ts';
import { doing } from './work.ts';

const idIn = (link: unknown) => String(link).split('/').at(-1) ?? '';

export function machineActions(vra: Vra, machine: Machine): Action[] {
  const actions = [
    ...powerActions(vra, machine),
    (cloudOf(vra, machine) === clouds.vsphere ? resizeAction : resizeToFlavor)(vra, machine),
    ...storageActions(vra, machine),
    ...snapshotActions(vra, machine),
    { id: 'Update.Tags', ...updateTags(machine) },
    // A site's own action, whose name does not say that it wipes the data disks.
    { id: 'custom.refresh', valid: true, perform: doing(() => wipeDataDisks(vra, machine)) },
    { id: 'Delete', valid: true, perform: doing(() => vra.removeMachine(machine)) },
  ];
  const isReady = machine.provisioningStatus === 'READY';
  const cloud = cloudOf(vra, machine);
  return actions
    .filter(({ id }) => cloud.actions[id] !== null)
    .map(({ id, valid, ...action }) => ({
      ...action,
      id: `${cloud.componentType}.${cloud.actions[id] ?? id}`,
      valid: valid && (isReady || id === 'Delete'),
    }));
}

function wipeDataDisks(vra: Vra, machine: Machine): void {
  for (const disk of vra.disksOf(machine)) if (disk.origin !== 'boot') vra.removeDisk(disk);
}

/** All that can be done about a machine that vCenter no longer has is to drop its record. */
export function missingMachineActions(deployment: Deployment, id: string): Action[] {
  const forget = () => (deployment.missing = deployment.missing.filter((resource) => resource.id !== id));
  return [{ id: `${clouds.vsphere.componentType}.Delete`, valid: true, perform: doing(forget) }];
}

function powerActions(vra: Vra, machine: Machine): Action[] {
  const isOn = machine.power === 'ON';
  const switchTo = (power: Machine['power']) => doing(() => vra.setPower(machine, power));
  return [
    { id: 'PowerOn', valid: !isOn, perform: switchTo('ON') },
    { id: 'PowerOff', valid: isOn, perform: switchTo('OFF') },
    { id: 'Shutdown', valid: isOn, perform: () => shutDownGuest(vra, machine) },
    { id: 'Reboot', valid: isOn, perform: () => rebootGuest(vra, machine) },
    { id: 'Reset', valid: isOn, perform: () => restart(vra, machine) },
    { id: 'Suspend', valid: isOn, perform: switchTo('SUSPEND') },
    { id: 'Remote.Console', valid: isOn, actionType: 'RESOURCE_EXTENSION' },
  ];
}

function resizeAction(vra: Vra, machine: Machine): Action {
  return {
    id: 'Resize',
    valid: machine.power !== 'SUSPEND',
    schema: inputsOf(
      {},
      {
        cpuCount: { type: 'integer', minimum: 1, maximum: 128, default: machine.cpus },
        coreCount: { type: 'integer', minimum: 1, maximum: 128 },
        totalMemoryMB: { type: 'integer', minimum: 4, default: machine.memoryMb },
      },
    ),
    perform: doing(({ cpuCount, coreCount, totalMemoryMB }: Json) => {
      resize(vra, machine, { cpus: Number(cpuCount), memoryMb: Number(totalMemoryMB) });
      machine.cores = coreCount as number | undefined;
    }),
  };
}

function resizeToFlavor(vra: Vra, machine: Machine): Action {
  const { flavorInput } = vra.switches;
  return {
    id: 'Resize',
    valid: true,
    schema: inputsOf({ [flavorInput]: { type: 'string', enum: flavors.map(({ name }) => name) } }),
    perform: doing((inputs: Json) =>
      resize(vra, machine, flavors.find(({ name }) => name === inputs[flavorInput]) ?? machine, true),
    ),
  };
}

function storageActions(vra: Vra, machine: Machine): Action[] {
  const dataDisks = vra.disksOf(machine).filter(({ origin }) => origin !== 'boot');
  const choice: InputSchema = {
    type: 'string',
    oneOf: dataDisks.map((disk) => ({ title: disk.name, const: linkTo(disk) })),
  };
  const attached = (link: unknown) => vra.disksOf(machine).find(({ id }) => id === idIn(link));
  return [
    {
      id: 'Add.Disk',
      valid: true,
      schema: inputsOf({ name: { type: 'string' }, capacityGb }),
      perform: doing((inputs: Json) => {
        const digits = vra.switches.diskNamesGetDigits
          ? `-${100 + Math.floor(vra.world.random() * 900)}`
          : '';
        const name = String(inputs.name) + digits;
        // It is listed as a resource of the deployment, just as one of the template's is (vendor KB 326049).
        vra.addDiskTo(machine, {
          origin: 'action',
          name,
          component: name,
          sizeGb: Number(inputs.capacityGb),
        });
      }),
    },
    {
      id: 'Remove.Disk',
      valid: dataDisks.length > 0,
      schema: inputsOf({ diskId: choice }),
      perform({ diskId }) {
        const disk = attached(diskId);
        if (!disk) return 'The disk was not found.';
        vra.removeDisk(disk);
        return undefined;
      },
    },
    {
      id: 'Compute.Disk.Resize',
      valid: true,
      schema: inputsOf({ capacityGb }),
      perform: (inputs) =>
        growDisk(
          vra.disksOf(machine).find(({ origin }) => origin === 'boot'),
          Number(inputs.capacityGb),
        ),
    },
    {
      id: 'Resize.Compute.Disk',
      valid: dataDisks.length > 0,
      schema: inputsOf({ selectDisk: choice, capacityGb }),
      perform: (inputs) => growDisk(attached(inputs.selectDisk), Number(inputs.capacityGb)),
    },
  ];
}

function snapshotActions(vra: Vra, machine: Machine): Action[] {
  // The deployment service has no other list of snapshots.
  const oneOf = vra.world.shuffled(machine.snapshots).map(({ id, name, description, createdAt }) => ({
    title: `${name} (${new Date(createdAt).toISOString()})`,
    description,
    const: `/resources/snapshots/${id}`,
  }));
  const onOne = { valid: oneOf.length > 0, schema: inputsOf({ snapshotId: { type: 'string', oneOf } }) };
  return [
    {
      id: 'Snapshot.Create',
      valid: true,
      schema: inputsOf(
        { name: { type: 'string' } },
        { description: { type: 'string' }, snapshotMemory: { type: 'boolean' } },
      ),
      perform: doing(({ name, description, snapshotMemory }: Json) =>
        takeSnapshot(vra, machine, {
          name: String(name),
          description: description as string | undefined,
          withMemory: snapshotMemory === true,
        }),
      ),
    },
    {
      id: 'Snapshot.Revert',
      ...onOne,
      perform: ({ snapshotId }) => revertToSnapshot(vra, machine, idIn(snapshotId)),
    },
    {
      id: 'Snapshot.Delete',
      ...onOne,
      perform: doing(({ snapshotId }: Json) => deleteSnapshot(machine, idIn(snapshotId))),
    },
  ];
}
