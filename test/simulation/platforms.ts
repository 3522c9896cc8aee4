// All that the simulation knows about each platform, by the simulator's name for it.
import { network, server, templateOf } from '../support/azure.ts';

export const SECRET = 'correct-horse-battery';
/** It is on Azure before any history begins, and is somebody else's. */
export const SHARED_NETWORK = 'shared-vnet';

/** The longest that the platforms' own leases can be. */
export const LEASE_DAYS = 2;

const power = ['power-on', 'power-off', 'reboot'];
const disks = ['add-disk', 'grow-disk', 'detach-disk', 'attach-disk', 'remove-disk'];
const everywhere = [
  ...power,
  ...disks,
  'resize',
  'snapshot',
  'delete-snapshot',
  'remove-machines',
  'refresh',
];
const onVmware = [...everywhere, 'reset', 'suspend', 'revert-snapshot'];

const guestSettings = {
  customization: { adminPassword: SECRET },
  properties: { token: SECRET },
  userData: `#cloud-config\npassword: ${SECRET}`,
};

/** Tenure makes each machine, from an image. The first also gets `settings`. */
const fromImage = (image, actions, settings = {}) => ({
  image,
  actions: [...actions, 'add-machines'],
  source: (machines) => ({
    machines: machines.map((name, index) => ({ name, image, ...(index === 0 && settings) })),
  }),
});

const inVApp = fromImage('Linux/ubuntu', onVmware, {
  ...guestSettings,
  size: 'small',
  placementPolicy: 'site-a',
});

const webFarm = (source) => ({
  components: () => ['Web[0]', 'Web[1]', 'Web[2]'],
  actions: [...onVmware, 'run', 'update-inputs'],
  source: () => source({ count: 3, adminPassword: SECRET }),
});

const lasting = { hardwareProfile: { vmSize: 'Standard_D2s_v5' } };
const ephemeral = {
  hardwareProfile: { vmSize: 'Standard_D2s_v3' },
  storageProfile: {
    osDisk: { createOption: 'FromImage', caching: 'ReadOnly', diffDiskSettings: { option: 'Local' } },
  },
};

/** `borrowed` are resources that exist already, and that the template writes over. */
const fromTemplate = (borrowed = [], last = lasting) => ({
  components: (name) => ['a', 'b', 'c'].map((letter) => `${name}-${letter}`),
  actions: everywhere,
  cpuCounts: [2, 4],
  source: (machines) => ({
    template: {
      content: templateOf(
        [...borrowed, ...machines.flatMap((name) => server(name, name === machines.at(-1) ? last : lasting))],
        { parameters: { password: { type: 'securestring' } } },
      ),
      parameters: { password: SECRET },
      borrow: borrowed.map(({ name }) => name),
    },
  }),
});

/**
 * - `ways` are the kinds of deployment. A key is also the deployment's name, and has no hyphen.
 *   - `source(machines)` is the rest of its spec, and `actions` are keys of `actions.ts`.
 *   - `components(name)` are its three machines, if a template names them. The inventory must then show `component`.
 *   - `hasOneSnapshot` says that a snapshot replaces the one before.
 *   - `cpuCounts` are all that a resize may ask for, where there are only named sizes.
 * - `asTheChecksSeeIt(items)` makes its inventory that of a platform which starts empty and keeps Tenure's names.
 * - `account(switches)` gives the endpoint another login than the simulator's usual one.
 * - The others are switches of the simulator: `switches(lag)` and `leasing` for the whole history, `lapsing`
 *   while tokens lapse, and `approving` while requests need approval.
 */
export const platforms = {
  vra8: {
    ways: {
      catalog: webFarm((inputs) => ({ catalog: { item: 'Web Farm', inputs } })),
      blueprint: webFarm((inputs) => ({ blueprint: { name: 'Web Farm', inputs } })),
      machines: {
        ...fromImage('ubuntu', [...onVmware, 'run']),
        source: (machines) => ({
          machines: machines.map((name) => ({ name, image: 'ubuntu', constraints: ['site:west'] })),
        }),
      },
    },
    switches(lag) {
      const [readLagMs, searchLagMs] = [lag(), lag()];
      return {
        persistentIgnored: true,
        projectsInTheWest: ['Sandbox'],
        diskLinks: searchLagMs > 0,
        readLagMs,
        searchLagMs,
      };
    },
    leasing: { leaseDays: LEASE_DAYS, maxLeaseDays: LEASE_DAYS },
    lapsing: { tokenIdleMs: 1500 },
    approving: { approvals: ['Create', 'Update', 'Delete', 'Resize', 'Disk', 'PowerOn', 'Reboot'] },
  },
  vra7: {
    ways: {
      tiers: {
        components: () => ['App', 'Cache', 'Db'],
        actions: onVmware.filter((action) => action !== 'detach-disk' && action !== 'attach-disk'),
        keepsNoDisks: true,
        source: (components, name) => ({
          catalog: {
            item: 'Three Tier',
            inputs: {
              _deploymentName: name,
              ...Object.fromEntries(
                components.map((each) => [each, { machine_prefix: `${name}-`, 'Admin.Password': SECRET }]),
              ),
            },
          },
        }),
      },
    },
    switches: (lag) => ({ readLagMs: lag(), searchLagMs: lag(), secondRequest: lag() ? 'refused' : 'fails' }),
    leasing: { leaseDays: LEASE_DAYS, maxLeaseDays: LEASE_DAYS, archiveDays: 30 },
    lapsing: { tokenLifeMs: 1500 },
    approving: {
      approvalsBefore: ['Provision', 'Destroy', 'Reconfigure', 'PowerOn'],
      approvalsAfter: ['Reboot'],
    },
  },
  vcd: {
    ways: {
      vapp: {
        ...inVApp,
        source: (machines) => ({ placement: 'Production', ...inVApp.source(machines) }),
        hasOneSnapshot: true,
      },
    },
    switches(lag) {
      const queryLagMs = lag();
      const asOn106 = { versions: ['38.0', '39.0'], snapshotLimit: 50 };
      return { queryLagMs, otherTenant: queryLagMs !== 200, ...(queryLagMs > 0 && asOn106) };
    },
    account: ({ otherTenant }) =>
      otherTenant && {
        org: 'System',
        credentials: { username: 'administrator', password: 'provider-password' },
      },
    leasing: { runtimeLeaseSeconds: LEASE_DAYS * 86_400 },
    lapsing: { sessionIdleMs: 1500 },
    approving: { approvals: ['vdcRecomposeVapp', 'vdcDeleteVapp', 'vappUpdateVm', 'vappDeploy'] },
  },
  azure: {
    ways: {
      arm: fromTemplate(),
      borrower: fromTemplate([network(SHARED_NETWORK, ['mgmt', 'external', 'internal'])], ephemeral),
    },
    asTheChecksSeeIt: (items) =>
      items
        .filter(({ name }) => name !== SHARED_NETWORK)
        .map((item) => (item.kind === 'deployment' ? { ...item, name: item.name.split('-')[0] } : item)),
    switches: (lag) => ({
      listLagMs: lag(),
      activityLogLagMs: lag(),
      retryAfterSeconds: lag() > 1000 ? 10 : 0,
    }),
    lapsing: { tokenLifeMs: 1500 },
  },
};

/** What `pick` takes from each entry, as settings of the simulator. */
export const settingsFrom = (pick) =>
  Object.fromEntries(Object.entries(platforms).map(([name, entry]) => [name, pick(entry, name) ?? {}]));

export function inventoryOf(simulated) {
  const { asTheChecksSeeIt = (items) => items } = platforms[simulated.name];
  return asTheChecksSeeIt(simulated.inventory());
}
