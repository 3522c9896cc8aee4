// What the installation holds before anyone has asked for anything.
import type { Json } from './records.ts';

export const TENANT = 'acme';
/** Links carry the appliance's own name, which a client may not be able to reach. */
export const APPLIANCE = 'https://vra7-appliance.invalid';

export const accounts = {
  tenure: { username: 'tenure@acme.test', password: 'simulated-password' },
  colleague: { username: 'colleague@acme.test', password: 'another-password' },
};

export interface Group {
  id: string;
  name: string;
}

const idOf = (serial: number) => `70000000-0000-4000-8000-${String(serial).padStart(12, '0')}`;
const sandbox: Group = { id: idOf(1), name: 'Sandbox' };
const production: Group = { id: idOf(2), name: 'Production' };
export const groups = [sandbox, production];

export const limits = { cpus: 16, memoryMb: 65_536, cluster: 30 };

export interface CatalogItem {
  id: string;
  name: string;
  groups: Group[];
  /** The names of its machine components. */
  components: string[];
  networks: string[];
  /** The custom properties that a request may set, on the deployment and on each machine. */
  properties: Json;
  machineProperties: Json;
}

const items: Partial<CatalogItem>[] = [
  // Enough to push the rest off the first page.
  ...Array.from({ length: 24 }, (_, index) => ({ name: `Appliance ${index + 1}` })),
  { name: 'Appliance 1', groups: [production] },
  { name: 'Linux Server (old)' },
  { name: 'Linux Server' },
  { name: 'Two Tier', components: ['App', 'Db'], groups },
  {
    name: 'Three Tier',
    components: ['App', 'Cache', 'Db'],
    properties: { _deploymentName: null },
    machineProperties: { 'Admin.Password': null },
  },
  {
    name: 'Web Farm',
    components: ['Web'],
    networks: ['lan.front'],
    properties: { _deploymentName: null, CostCenter: '' },
    machineProperties: { Hostname: '', 'Admin.Password': null },
  },
];

export const catalog = items.map((item, index): CatalogItem => ({
  id: idOf(100 + index),
  name: '',
  groups: [sandbox],
  components: ['Server'],
  networks: [],
  properties: {},
  machineProperties: {},
  ...item,
}));
