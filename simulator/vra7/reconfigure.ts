// Reconfigure: the form is the machine's whole configuration, and what comes back replaces it.
import * as z from 'zod';
import { type Action, MACHINE } from './action.ts';
import { Complex, parsed, refuse, wrapped } from './protocol.ts';
import { type Disk, type Json, macAddressOf, type Machine, storageOf } from './records.ts';
import { sizeFields } from './request-template.ts';
import type { Vra } from './state.ts';

const DISK = 'Infrastructure.Compute.Machine.MachineDisk';

const Configuration = z.object({
  ...sizeFields,
  description: z.string().nullish(),
  allowForceShutdown: z.enum(['true', 'false']),
  executionSelector: z.string(),
  powerActionSelector: z.string(),
  customProperties: z.array(wrapped(z.object({ id: z.string(), value: z.unknown() }))).default([]),
  disks: z.array(
    wrapped(
      z.object({ size: z.int().min(1), label: z.string().nullish(), externalId: z.string().nullish() }),
    ).extend({
      classId: z.literal(DISK),
    }),
  ),
});
type Configuration = z.infer<typeof Configuration>;

function formOf(machine: Machine): Json {
  const unset = {
    driveLetter: null,
    reservationPolicy: null,
    reservationPolicyMode: null,
    customProperties: [],
  };
  return {
    name: machine.name,
    description: machine.description,
    cpu: machine.cpus,
    memory: machine.memoryMb,
    storage: storageOf(machine),
    allowForceShutdown: 'false',
    executionSelector: '1',
    powerActionSelector: '0',
    requestor: 'APIUser',
    customProperties: Object.entries(machine.properties).map(
      ([id, value]) =>
        new Complex('Infrastructure.CustomProperty', { id, value, is_encrypted: false, is_hidden: false }),
    ),
    nics: [
      new Complex('Infrastructure.Compute.Machine.Nic', { name: 'lan', macAddress: macAddressOf(machine) }),
    ],
    disks: machine.disks.map(
      ({ label, sizeGb: size, externalId }) =>
        new Complex(DISK, { label, size, externalId, storagePath: 'ds-01', ...unset }),
    ),
  };
}

function disksAfter(vra: Vra, machine: Machine, { disks: asked }: Configuration): Disk[] {
  if (!vra.switches.reconfiguresDisks) return machine.disks;
  const disks: Disk[] = [];
  for (const { size: sizeGb, label = null, externalId } of asked.map(({ data }) => data)) {
    const present = machine.disks.find((disk) => disk.externalId === externalId);
    if (externalId && !present) refuse(400, `The machine has no disk ${externalId}.`);
    if (present && sizeGb < present.sizeGb) refuse(400, 'The capacity of a disk cannot be reduced.');
    const shownLabel = vra.switches.addedDisksKeepLabel ? label : null;
    disks.push(
      present ? { ...present, sizeGb } : vra.newDisk(sizeGb, shownLabel, [...machine.disks, ...disks]),
    );
  }
  if (disks[0]?.externalId !== machine.disks[0]?.externalId)
    refuse(400, 'The cloned disk cannot be removed.');
  return disks;
}

const reconfigure: Action<Machine> = {
  name: 'Reconfigure',
  binding: `${MACHINE}Reconfigure`,
  fits: ({ power, parked }) => !parked && power !== 'suspended',
  form: formOf,
  work(machine, vra, data) {
    const asked = parsed(Configuration, data);
    const { cpu: cpus, memory: memoryMb, description = null } = asked;
    const disks = disksAfter(vra, machine, asked);
    const properties = Object.fromEntries(asked.customProperties.map(({ data }) => [data.id, data.value]));
    const grows = machine.disks.some(({ externalId, sizeGb }) =>
      disks.some((disk) => disk.externalId === externalId && disk.sizeGb > sizeGb),
    );

    function change(): void {
      const isSameSize = cpus === machine.cpus && memoryMb === machine.memoryMb;
      const isHotAdd = vra.switches.hotAdd && cpus >= machine.cpus && memoryMb >= machine.memoryMb;
      Object.assign(machine, { cpus, memoryMb, disks, description, properties });
      if (machine.power === 'on' && !isSameSize && !isHotAdd) vra.restart(machine);
    }
    return {
      obstacle:
        grows && machine.snapshots.length > 0 ? 'A disk with a snapshot cannot be extended.' : undefined,
      finish: change,
      fail(request) {
        machine.parked = { request, change };
        return vra.switches.parkedRequest === 'stays-open' ? 'stays-open' : undefined;
      },
    };
  },
};

/** No source has the bindings of these two, only the flags that go with them. */
const whileParked = (verb: string, finish: (machine: Machine, vra: Vra) => void): Action<Machine> => ({
  name: `${verb} Reconfigure`,
  binding: `${MACHINE}${verb}Reconfigure`,
  fits: ({ parked }) => parked !== undefined,
  work: (machine, vra) => ({ finish: () => finish(machine, vra) }),
});

export const reconfigureActions = [
  reconfigure,
  whileParked('Execute', (machine, vra) => {
    machine.parked?.change();
    vra.unpark(machine, 'SUCCESSFUL');
  }),
  whileParked('Cancel', (machine, vra) =>
    vra.unpark(machine, 'PROVIDER_FAILED', 'The reconfigure was cancelled.'),
  ),
];
