// The cloud templates behind the catalog items and the blueprints.
import { growDisk, resize } from './hardware.ts';
import type { InputSchema } from './inputs.ts';
import type { Deployment, Failure, Json, Machine, Size } from './records.ts';
import type { Vra } from './state.ts';

export interface Template {
  name: string;
  description: string;
  versions: string[];
  schema: InputSchema;
  /** The machines that these inputs call for. */
  machines(inputs: Json): PlannedMachine[];
  networks: string[];
}

export interface PlannedMachine extends Size, Pick<Machine, 'component' | 'type' | 'image'> {
  disks: { label: string; size: number }[];
}

export const linuxServer: Template = {
  name: 'Linux Server',
  description: 'One Ubuntu machine',
  versions: ['1', '2'],
  schema: {
    type: 'object',
    properties: {
      cpuCount: { type: 'integer', title: 'CPUs', default: 1, minimum: 1, maximum: 16 },
      totalMemoryMB: { type: 'integer', title: 'Memory (MB)', default: 2048, minimum: 512, maximum: 131_072 },
      disks: {
        type: 'array',
        title: 'Extra disks',
        default: [],
        items: {
          type: 'object',
          properties: { label: { type: 'string' }, size: { type: 'integer', minimum: 1 } },
          required: ['label', 'size'],
        },
      },
    },
  },
  machines: ({ cpuCount, totalMemoryMB, disks }) => [
    {
      component: 'Server',
      type: 'Cloud.vSphere.Machine',
      cpus: Number(cpuCount),
      memoryMb: Number(totalMemoryMB),
      disks: disks as PlannedMachine['disks'],
    },
  ],
  networks: [],
};

export const webFarm: Template = {
  name: 'Web Farm',
  description: 'Several machines on a network of their own',
  versions: ['1'],
  schema: {
    type: 'object',
    properties: {
      count: { type: 'integer', title: 'Machines', default: 2, minimum: 1, maximum: 500 },
      tier: { type: 'string', title: 'Tier', default: 'test', enum: ['test', 'live'] },
      monitored: { type: 'boolean', title: 'Monitored', default: false },
      adminPassword: { type: 'string', title: 'Administrator password', encrypted: true },
    },
  },
  machines: ({ count }) =>
    Array.from({ length: Number(count) }, (_, index) => ({
      component: `Web[${index}]`,
      type: 'Cloud.Machine',
      cpus: 1,
      memoryMb: 1024,
      disks: [],
    })),
  networks: ['Net'],
};

/** Its inputs' names say nothing true of what they do. */
export const appliance: Template = {
  name: 'Appliance',
  description: 'One machine, which is made again for each release',
  versions: ['1'],
  schema: {
    type: 'object',
    properties: {
      release: { type: 'integer', title: 'Release', default: 1 },
      workers: { type: 'integer', title: 'Workers, each with a CPU', default: 1 },
      cpuCount: { type: 'integer', title: 'Licensed CPUs', default: 1 },
    },
  },
  machines: ({ release, workers }) => [
    {
      component: 'Appliance',
      type: 'Cloud.vSphere.Machine',
      image: `appliance-${String(release)}`,
      cpus: Number(workers),
      memoryMb: 2048,
      disks: [],
    },
  ],
  networks: [],
};

/** Makes the deployment what its template says. A create and an update differ only in what is there already. */
export function applyTemplate(vra: Vra, deployment: Deployment, template: Template, inputs: Json): Failure {
  if (deployment.networks.length === 0)
    deployment.networks = template.networks.map((name) => ({ id: vra.world.uuid(), name }));
  deployment.missing = [];
  const existing = vra.machinesOf(deployment).filter(({ origin }) => origin === 'template');
  const unclaimed = new Map(existing.map((machine) => [machine.component, machine]));

  for (const { disks, ...planned } of template.machines(inputs)) {
    let machine = unclaimed.get(planned.component);
    if (machine && machine.image !== planned.image) vra.removeMachine(machine);
    if (!machine || machine.image !== planned.image) {
      machine = vra.addMachine(deployment, { ...planned, origin: 'template' });
      vra.setPower(machine, 'ON');
    }
    unclaimed.delete(planned.component);
    const failure = applyDisks(vra, machine, disks);
    if (failure) return failure;
    if (machine.cpus !== planned.cpus || machine.memoryMb !== planned.memoryMb) resize(vra, machine, planned);
  }
  for (const machine of unclaimed.values()) vra.removeMachine(machine);
  return undefined;
}

function applyDisks(vra: Vra, machine: Machine, planned: PlannedMachine['disks']): Failure {
  const { updateRemovesAddedDisks } = vra.switches;
  const unclaimed = new Set(
    vra
      .disksOf(machine)
      .filter(({ origin }) => origin === 'template' || (origin === 'action' && updateRemovesAddedDisks)),
  );
  for (const [index, { label, size }] of planned.entries()) {
    const disk =
      [...unclaimed].find(({ origin, name }) => origin === 'template' && name === label) ??
      vra.addDiskTo(machine, { origin: 'template', name: label, sizeGb: size });
    unclaimed.delete(disk);
    disk.component = `Disk[${index}]`;
    const failure = growDisk(disk, size);
    if (failure) return failure;
  }
  for (const disk of unclaimed) vra.removeDisk(disk);
  return undefined;
}
