// What the simulated vCD has before anyone asks for anything.
import { createHash } from 'node:crypto';
import type {
  Account,
  Blueprint,
  OrgNetwork,
  Policy,
  Property,
  StorageProfile,
  Template,
  Vdc,
} from './entities.ts';

/** The same id in every run, without drawing on the world's chance. */
export function seeded<Kind extends string>(kind: Kind, name: string, scope = '') {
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
export const PROVIDER_API_TOKEN = 'simulated-provider-token';
export const FIRST_SERVICE_TOKEN = 'simulated-service-token';

const policy = (name: string, isSizing: boolean, fixes: Policy['fixes'] = {}, scope = ''): Policy => ({
  ...seeded('vdcComputePolicy', name, scope),
  isSizing,
  fixes,
});
const systemDefault = policy('System Default', true);

function network(name: string, prefix: string, scope = '', isDhcpOnly = false): OrgNetwork {
  const [gateway, first, last] = [`${prefix}.1`, `${prefix}.10`, `${prefix}.29`];
  return {
    ...seeded('network', name, scope),
    subnet: { gateway, netmask: '255.255.255.0', first, last, isDhcpOnly },
  };
}

/** Both belong to the first VDC, and are shared with the other. */
const shared: OrgNetwork[] = [
  {
    ...seeded('network', 'lan'),
    subnet: { gateway: '10.30.0.1', netmask: '255.255.0.0', first: '10.30.0.2', last: '10.30.255.254' },
  },
  network('dmz', '10.40.0'),
];

function vdc(name: string, policies: Policy[] = [], ownNetworks: OrgNetwork[] = []): Vdc {
  const profile = (profileName: string): StorageProfile => seeded('vdcstorageProfile', profileName, name);
  const defaultProfile = profile('Standard');
  return {
    ...seeded('vdc', name),
    defaultProfile,
    profiles: [defaultProfile, profile('Fast')],
    policies: [systemDefault, ...policies],
    networks: [...shared, ...ownNetworks],
  };
}
export const sandbox = vdc('Sandbox');
export const production = vdc(
  'Production',
  [
    policy('small', true, { cpus: 2, coresPerSocket: 1, memoryMb: 2048 }),
    policy('large', true, { cpus: 4, coresPerSocket: 2, memoryMb: 8192 }),
    policy('two-cpus', true, { cpus: 2 }),
    policy('site-a', false),
    policy('licensed', false, {}, 'one cluster'),
    policy('licensed', false, {}, 'another'),
  ],
  [
    network('office', '10.50.0', '', true),
    network('backend', '10.60.0', 'old'),
    network('backend', '10.61.0', 'new'),
  ],
);
export const vdcs = [sandbox, production];
export const { networks } = production;

/** Another organization's. Only the provider's queries show them. */
export const otherTenant = {
  org: seeded('org', 'globex'),
  vdc: seeded('vdc', 'Sandbox', 'globex'),
  templates: ['ubuntu', 'payroll'].map((name) => seeded('vapptemplate', name, 'globex')),
};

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

function template(name: string, machineNames = [name], more: Partial<Blueprint> = {}, scope = ''): Template {
  const machines = machineNames.map((machineName) => ({
    ...seeded('templateVm', machineName, name + scope),
    ...blankMachine,
    disks: [{ adapter: 5, bus: 0, unit: 0, sizeMb: 16_384 }],
    nics: [{ index: 0, network: TEMPLATE_NETWORK, connected: true, mode: 'POOL', adapter: 'VMXNET3' }],
    customization: { Enabled: 'true', ComputerName: machineName },
    ...more,
  }));
  return { ...seeded('vapptemplate', name, scope), item: seeded('catalogitem', name, scope), machines };
}

const property = (key: string, more: Partial<Property> = {}): Property => ({
  key,
  isConfigurable: true,
  isPassword: false,
  ...more,
});

/** The useful ones come last, so that a client that reads only the first page misses them. */
export const templates = [
  ...Array.from({ length: 28 }, (_, index) => template(`appliance-${String(index + 1).padStart(2, '0')}`)),
  template('twin', ['web', 'db'], { memoryMb: 512 }, 'old'),
  template('twin', ['web', 'db'], { memoryMb: 768 }, 'new'),
  // Its customization is that of a recorded template: off, and set to make up a password once it is on.
  template('imported', ['imported'], {
    cpus: 2,
    coresPerSocket: 2,
    customization: { Enabled: 'false', AdminPasswordEnabled: 'true', AdminPasswordAuto: 'true' },
  }),
  template('cloud-image', ['cloud-image'], {
    properties: [
      property('instance-id', { default: 'id-ovf' }),
      property('public-keys'),
      property('user-data'),
      property('password', { isPassword: true }),
      property('vmname', { class: 'vm', default: 'cloud-image', isConfigurable: false }),
      ...['eth0', 'eth1'].map((instance) => property('mtu', { class: 'net', instance })),
    ],
  }),
  template('two-tier', ['web', 'db']),
  template('ubuntu'),
  template('ubuntu-hot', ['ubuntu-hot'], { hotAdd: { cpu: true, memory: true } }),
];

export const SEEDED_AT = Date.parse('2024-01-01T00:00:00Z');
