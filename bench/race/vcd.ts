import type { Measurement } from '../measurement.ts';
import { compare } from './compare.ts';
import type { Course } from './course.ts';

const MACHINES = 8;
const [CPUS, MEMORY_MB] = [2, 4096];
const POLL_MS = 3000;

/** v3.0.0 does not wait for a new vApp, and then fails with BUSY_ENTITY. Later versions wait this long. */
const onePoll = {
  'local-exec': { interpreter: [process.execPath, '-e'], command: `setTimeout(() => {}, ${POLL_MS})` },
};

const course: Course = {
  platform: 'vcd',
  taskMs: 2000,
  machines: MACHINES,
  rounds: 3,
  spec: {
    machines: Array.from({ length: MACHINES }, (_, index) => ({
      name: `web-${index}`,
      image: 'Linux/ubuntu',
      cpus: CPUS,
      memoryMb: MEMORY_MB,
      networks: [{ name: 'lan' }],
    })),
  },
  model: {
    version: 'v3.14.1',
    // The vApp and its network take two each way. A sized machine takes eight to make and two to remove.
    tasks: 4 + MACHINES * (8 + 2),
    noticesAfterMs: (ms) => Math.ceil(ms / POLL_MS) * POLL_MS,
  },
  terraform: {
    runs: 1,
    configuration: ({ url, username: user, password }) => ({
      provider: {
        vcd: { url: `${url}/api`, org: 'acme', vdc: 'Sandbox', user, password, allow_unverified_ssl: true },
      },
      resource: {
        vcd_vapp: { shop: { name: 'shop', provisioner: [onePoll] } },
        vcd_vapp_org_network: { lan: { vapp_name: '${vcd_vapp.shop.name}', org_network_name: 'lan' } },
        vcd_vapp_vm: {
          web: {
            count: MACHINES,
            vapp_name: '${vcd_vapp_org_network.lan.vapp_name}',
            name: 'web-${count.index}',
            catalog_name: 'Linux',
            template_name: 'ubuntu',
            cpus: CPUS,
            cpu_cores: 1,
            memory: MEMORY_MB,
            network: [{ type: 'org', name: 'lan', ip_allocation_mode: 'POOL', is_primary: true }],
          },
        },
      },
    }),
  },
};

export const vcd: Measurement = {
  name: 'vcd',
  title: `create and destroy ${MACHINES} sized machines in one vApp, 2 s tasks`,
  async measure(tools) {
    const inParallel = { ...course, rounds: 10, switches: { batchTakes: 'longest' } };
    const [cautious, parallel] = await Promise.all([
      compare(course, { timesFaster: 2.5, timesBusy: 1.08 }, tools),
      compare(inParallel, { timesFaster: 12 }, tools),
    ]);
    return [
      ...cautious.map((row) => ({ ...row, what: `Batches in turn: ${row.what}` })),
      ...parallel.map((row) => ({ ...row, what: `In parallel: ${row.what}` })),
    ];
  },
};
