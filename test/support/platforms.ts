// Each way of making a deployment, and the little that a scenario in test/every-platform has to know about it.
import { accounts } from '../../simulator/vcd/seed.ts';
import { azureWays } from './azure.ts';
import { vra7Ways } from './vra7.ts';
import { builtFrom, linuxServer, startTenure, vApp, webFarm } from './tenure.ts';

/** A change: the request that asks for it, and the task that it starts, if any. */
const post = (path, task = undefined) => ({ method: 'POST', path, task });
const del = (path, task) => ({ method: 'DELETE', path, task });

const named = (count, settings, nameAt = (index) => `vm-${index}`) =>
  Array.from({ length: count }, (_, index) => ({ name: nameAt(index), ...settings[index] }));

const vra8 = {
  detach: 'iaas:detach-disk',
  attach: 'iaas:attach-disk',
  logins: '/iaas/api/login',
  countSnapshots: async (sim) => (await sim.inventory('other')).length,
};

/**
 * - `spec(count, settings, more)` is a deployment called "lab". `settings[i]` is for its i-th machine.
 * - `calls` has what each action takes, in order, on running machines.
 * - `detach` and `attach` are the tasks that move a disk marked keep.
 * - `logins` is part of the path that opens a session.
 * - `briefSessions` are the settings, if any are needed, under which a session lapses within half an hour.
 * - `lacks` lists what it cannot do, in the words of test/every-platform/abilities.ts.
 * - `sizeNames` names the sizes `4x8192`, `2x8192` and `2x4096` (CPUs and MB), if it lacks `any size`.
 * - `looseParts` is set where each machine has a NIC, and nothing goes with its machine or its deployment by itself.
 * - `bootGrowsOffline` is set where a machine has to stop for its boot disk to grow.
 * - `countSnapshots(sim, machine)` asks the platform, about a deployment of one machine.
 */
export const platforms = [
  {
    name: 'vRA 8 catalog',
    spec(count = 1, settings = [], more = {}) {
      const machines = named(settings.length, settings, (index) => (count > 1 ? `Web[${index}]` : 'Server'));
      const item = count > 1 ? webFarm(count, 'lab') : linuxServer('lab');
      return { ...item, ...(machines.length > 0 && { machines }), ...more };
    },
    calls: {
      provision: [post('/request', 'Create')],
      'add-disk': [post('/requests', 'Cloud.vSphere.Machine.Add.Disk')],
      reboot: [post('/requests', 'Cloud.vSphere.Machine.Reboot')],
      snapshot: [post('/requests', 'Cloud.vSphere.Machine.Snapshot.Create')],
      'remove-machines': [post('/requests', 'Cloud.vSphere.Machine.Delete')],
      destroy: [del('/deployment/api', 'Delete')],
    },
    lacks: ['add-machines'],
    ...vra8,
  },
  {
    name: 'vRA 8 machines',
    spec: (count = 1, settings = [], more = {}) => builtFrom(named(count, settings), more),
    calls: {
      provision: [post('/iaas/api/deployments'), post('/iaas/api/machines', 'iaas:create-machine')],
      'add-disk': [post('/block-devices', 'iaas:create-disk'), post('/disks', 'iaas:attach-disk')],
      reboot: [post('/reboot', 'iaas:reboot')],
      snapshot: [post('/snapshots', 'iaas:create-snapshot')],
      'remove-machines': [del('/machines', 'iaas:delete-machine')],
      destroy: [del('/machines', 'iaas:delete-machine'), del('/deployments', 'iaas:delete-deployment')],
    },
    ...vra8,
  },
  {
    name: 'vCD',
    spec: (count = 1, settings = [], more = {}) => vApp(named(count, settings), more),
    calls: {
      provision: [
        post('/composeVApp', 'vdcComposeVapp'),
        post('/recomposeVApp', 'vdcRecomposeVapp'),
        post('/powerOn', 'vappDeploy'),
      ],
      'add-disk': [post('/reconfigureVm', 'vappUpdateVm')],
      reboot: [post('/reboot', 'vappRebootGuest')],
      snapshot: [post('/createSnapshot', 'vappCreateSnapshot')],
      'remove-machines': [
        post('/undeploy', 'vappUndeployPowerOff'),
        post('/recomposeVApp', 'vdcRecomposeVapp'),
      ],
      destroy: [post('/undeploy', 'vappUndeployPowerOff'), del('/vApp/', 'vdcDeleteVapp')],
    },
    detach: 'vappDetachDisk',
    attach: 'vappAttachDisk',
    logins: '/sessions',
    async countSnapshots(sim, { platformId }) {
      const section = await (await vcdDirectly(sim))('GET', platformId, '/snapshotSection');
      return section.match(/<(\w+:)?Snapshot /g)?.length ?? 0;
    },
  },
  ...vra7Ways,
  ...azureWays,
];

/** The tasks that one action takes. */
export const tasksOf = (calls) => calls.flatMap(({ task }) => task ?? []);

/** Tenure, on platforms whose tasks end before it first looks. */
export const startQuickly = (settings = {}, options = {}) =>
  startTenure({ settings: { taskMs: 100, ...settings }, ...options });

/** What the platforms do from now on. */
export async function fromNow({ sim }) {
  const before = await sim.journal();
  return async () => {
    const { requests, tasks, power } = await sim.journal();
    return {
      requests: requests.slice(before.requests.length),
      tasks: tasks.slice(before.tasks.length).map(({ kind }) => kind),
      power: power.slice(before.power.length),
    };
  };
}

/** Someone who uses a vApp or a machine on the simulated vCD directly, without Tenure. */
export async function vcdDirectly(sim) {
  const { name, org, password } = accounts.tenure;
  const { url } = sim.config.endpoints.vcd;
  const session = await fetch(`${url}/cloudapi/1.0.0/sessions`, {
    method: 'POST',
    headers: {
      accept: 'application/json;version=37.0',
      authorization: `Basic ${btoa(`${name}@${org.name}:${password}`)}`,
    },
  });
  const authorization = `Bearer ${session.headers.get('x-vmware-vcloud-access-token')}`;
  return async (method, urn, suffix = '', sent = undefined) => {
    const response = await fetch(`${url}/api/vApp/${urn.split(':').slice(2).join('-')}${suffix}`, {
      method,
      body: sent?.text,
      headers: {
        accept: 'application/*+xml;version=37.0',
        authorization,
        ...(sent && { 'content-type': sent.type }),
      },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`vCD refused ${method} ${urn}${suffix}: ${text}`);
    return text;
  };
}
