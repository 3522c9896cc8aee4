// What the simulated vCD has before anyone asks for anything.
import { createHash } from 'node:crypto';
import type { Account, Blueprint, OrgNetwork, StorageProfile, Template, Vdc } from './entities.ts';

/** The same id in every run, without drawing on the world's chance. */
function seeded<Kind extends string>(kind: Kind, name: string, scope = '') {
  const digest = createHash('sha256').update(`${kind} ${scope} ${name}`).digest('hex');
  return { kind, name, uuid: digest.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5') };
}

export const org = seeded('org', 'acme');
export const systemOrg = seeded('org', 'System');

export const accounts = {
  tenure: { ...seeded('user', 'tenure'), org, password: 'simulated-password' },
  colleague: { ...seeded('user', 'colleague'), org, password: 'another-password' },
  service: { ...seeded('user', 'tenure-service'), org },
  provider: { ...seeded('user', 'administrator'), org: systemOrg, password: 'provider-password' },
} satisfies Record<string, Account>;

export const API_TOKEN = 'simulated-api-token';
export const FIRST_SERVICE_TOKEN = 'simulated-service-token';

function vdc(name: string): Vdc {
  const profile = (profileName: string): StorageProfile => seeded('vdcstorageProfile', profileName, name);
  const defaultProfile = profile('Standard');
  return { ...seeded('vdc', name), defaultProfile, profiles: [defaultProfile, profile('Fast')] };
}
export const sandbox = vdc('Sandbox');
export const vdcs = [sandbox, vdc('Production')];

/** Both belong to the first VDC, and are shared with the other. */
export const networks: OrgNetwork[] = [
  {
    ...seeded('network', 'lan'),
    subnet: { gateway: '10.30.0.1', netmask: '255.255.0.0', first: '10.30.0.2', last: '10.30.255.254' },
  },
  {
    ...seeded('network', 'dmz'),
    subnet: { gateway: '10.40.0.1', netmask: '255.255.255.0', first: '10.40.0.10', last: '10.40.0.29' },
  },
];

export const catalog = seeded('catalog', 'Linux');
export const TEMPLATE_NETWORK = 'VM Network';

export const blankMachine: Blueprint = {
  cpus: 1,
  coresPerSocket: 1,
  memoryMb: 1024,
  disks: [],
  hotAdd: { cpu: false, memory: false },
  nics: [],
  primaryNic: 0,
  customization: { Enabled: 'false' },
};

function template(name: string, machineNames = [name], hotAdd = false): Template {
  const machines = machineNames.map((machineName) => ({
    ...seeded('templateVm', machineName, name),
    ...blankMachine,
    disks: [{ adapter: 5, bus: 0, unit: 0, sizeMb: 16_384 }],
    hotAdd: { cpu: hotAdd, memory: hotAdd },
    nics: [{ index: 0, network: TEMPLATE_NETWORK, connected: true, mode: 'POOL', adapter: 'VMXNET3' }],
    customization: { Enabled: 'true', ComputerName: machineName },
  }));
  return { ...seeded('vapptemplate', name), item: seeded('catalogitem', name), machines };
}

/** The useful ones come last, so that a client that reads only the first page misses them. */
export const templates = [
  ...Array.from({ length: 28 }, (_, index) => template(`appliance-${String(index + 1).padStart(2, '0')}`)),
  template('two-tier', ['web', 'db']),
  template('ubuntu'),
  template('ubuntu-hot', ['ubuntu-hot'], true),
];

export const SEEDED_AT = Date.parse('2024-01-01T00:00:00Z');
