// What the simulated vRA starts with.
import type { Deployment, Json, Vra } from './state.ts';

const fixedId = (number: number) => `5eed0000-0000-4000-8000-${String(number).padStart(12, '0')}`;

export const orgId = fixedId(1);
export const installedAt = Date.UTC(2024, 0, 1);

export const accounts = {
  tenure: { username: 'svc-tenure', password: 'simulated-password' },
  colleague: { username: 'configadmin', password: 'another-simulated-password' },
};

const sandbox = { id: fixedId(2), name: 'Sandbox' };
const production = { id: fixedId(3), name: 'Production' };
export const projects = [sandbox, production];

export interface InputSchema {
  type: string;
  title?: string;
  default?: unknown;
  encrypted?: boolean;
  minimum?: number;
  maximum?: number;
  enum?: unknown[];
  items?: InputSchema;
  properties?: Record<string, InputSchema>;
  required?: string[];
}

export interface CatalogItem {
  id: string;
  name: string;
  description: string;
  projectIds: string[];
  versions: string[];
  schema: InputSchema;
  build(vra: Vra, deployment: Deployment, inputs: Json): void;
}

const linuxServer: Omit<CatalogItem, 'id'> = {
  name: 'Linux Server',
  description: 'One Ubuntu machine',
  projectIds: [sandbox.id],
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
  build(vra, deployment, { cpuCount, totalMemoryMB, disks }) {
    const size = { cpus: Number(cpuCount), memoryMb: Number(totalMemoryMB) };
    const machine = vra.addMachine(deployment, {
      component: 'Server',
      type: 'Cloud.vSphere.Machine',
      ...size,
    });
    (disks as { label: string; size: number }[]).forEach(({ label, size }, index) => {
      const resource = { id: vra.world.uuid(), name: `Disk[${index}]` };
      vra.addDisk(machine, { name: label, sizeGb: size, boot: false, resource });
    });
  },
};

const webFarm: Omit<CatalogItem, 'id'> = {
  name: 'Web Farm',
  description: 'Several machines on a network of their own',
  projectIds: [sandbox.id],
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
  build(vra, deployment, { count }) {
    deployment.networks.push({ id: vra.world.uuid(), name: 'Net' });
    for (let index = 0; index < Number(count); index++) {
      vra.addMachine(deployment, {
        component: `Web[${index}]`,
        type: 'Cloud.Machine',
        cpus: 1,
        memoryMb: 1024,
      });
    }
  },
};

/** Enough to pass a default page, with one name inside another and one in two projects. */
export const catalog: CatalogItem[] = [
  ...Array.from({ length: 20 }, (_, index) => ({ ...linuxServer, name: `Appliance ${index + 1}` })),
  { ...webFarm, name: 'TEST Linux Server' },
  { ...linuxServer, projectIds: [production.id] },
  linuxServer,
  webFarm,
].map((item, index) => ({ ...item, id: fixedId(100 + index) }));
