import { jsonApi } from '../support/http.ts';
import { simulator } from '../support/simulator.ts';
import { StillClock } from '../support/still-clock.ts';

export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;
export const deployments = '/deployment/api/deployments';

/** A logged-in caller of the simulated vRA, who also moves its clock. */
export async function vra8(switches = {}) {
  const clock = new StillClock();
  const sim = await simulator(clock, {
    settings: { taskMs: 1000, vra8: { tokenIdleMs: 999 * DAY, tokenLifeMs: 999 * DAY, ...switches } },
  });
  const { url } = sim.config.endpoints.vra8;
  const login = await jsonApi(url).post('/iaas/api/login', { refreshToken: 'simulated-api-token' });
  const api = jsonApi(url, { authorization: `Bearer ${login.body.token}` });
  const read = async (path) => (await api.get(path)).body;
  const list = async (path) => (await read(path)).content;
  const wait = (ms = 2000) => clock.jumpTo(clock.time + ms);
  const [{ id: projectId }] = await list("/iaas/api/projects?$filter=name eq 'Sandbox'");

  /** What a tracker or a request says once its work has had time to end. */
  async function outcome(sent) {
    const { body } = await sent;
    wait();
    return read(body.selfLink ?? `/deployment/api/requests/${body.id}`);
  }
  const idFrom = async (sent) => (await outcome(sent)).resources[0].split('/').at(-1);
  const orderMachine = (more = {}) =>
    api.post('/iaas/api/machines', { name: 'web', projectId, image: 'ubuntu', flavor: 'small', ...more });

  async function order(name, inputs = {}) {
    const items = await list(`/catalog/api/items?search=${name}&projects=${projectId}`);
    const { id } = items.find((item) => item.name === name);
    return api.post(`/catalog/api/items/${id}/request`, { deploymentName: 'shop', projectId, inputs });
  }

  async function deploy(name = 'Linux Server', inputs = {}) {
    const [{ deploymentId: id }] = (await order(name, inputs)).body;
    wait();
    const path = `${deployments}/${id}`;
    const machineId = (await sim.inventory('machine')).at(-1)?.id;
    const machinePath = `${path}/resources/${machineId}`;
    return {
      ...{ id, path, machineId, machinePath },
      act: (action, inputs = {}) =>
        api.post(`${path}/requests`, { actionId: `Deployment.${action}`, inputs }),
      actOnMachine: (action, inputs = {}) =>
        api.post(`${machinePath}/requests`, { actionId: `Cloud.vSphere.Machine.${action}`, inputs }),
    };
  }

  return {
    ...sim,
    ...api,
    ...{ url, clock, projectId, read, list, wait, outcome, order, deploy, orderMachine },
    machine: (more = {}) => idFrom(orderMachine(more)),
    disk: (more = {}) =>
      idFrom(api.post('/iaas/api/block-devices', { name: 'data', projectId, capacityInGB: 10, ...more })),
    attach: (machine, blockDeviceId, more = {}) =>
      api.post(`/iaas/api/machines/${machine}/disks`, { blockDeviceId, ...more }),
    dataDisks: async () => (await sim.inventory('disk')).filter(({ name }) => !name.endsWith('-boot-disk')),
    powerChanges: async () => (await sim.journal()).power.map(({ to }) => to),
  };
}
