// vRA 7 for tests: specs, its entry in test/support/platforms.ts, and a client that goes round Tenure.
import { accounts, TENANT } from '../../simulator/vra7/seed.ts';
import { jsonApi } from './http.ts';

const CONSUMER = '/catalog-service/api/consumer';

export const fromItem = (item, inputs = undefined, more = {}) => ({
  name: 'lab',
  endpoint: 'vra7',
  catalog: { item, inputs },
  ...more,
});

/** vRA numbers its machines, so each that a spec sets up has to be a component of its own. */
const itemsBySize = [
  ['Linux Server', ['Server']],
  ['Two Tier', ['App', 'Db']],
  ['Three Tier', ['App', 'Cache', 'Db']],
];

const request = (task) => [{ method: 'POST', path: '/requests', task }];

export const vra7Ways = [
  {
    name: 'vRA 7',
    spec(count = 1, settings = [], more = {}) {
      const [item, components] = itemsBySize[count - 1];
      const machines = settings.map((setting, index) => ({ name: components[index], ...setting }));
      return fromItem(item, undefined, { ...(machines.length > 0 && { machines }), ...more });
    },
    calls: {
      provision: request('Provision'),
      'add-disk': request('Infrastructure.Machine.Action.Reconfigure'),
      reboot: request('Infrastructure.Machine.Action.Reboot'),
      snapshot: request('Infrastructure.Virtual.Action.CreateSnapshot'),
      'remove-machines': request('Infrastructure.Virtual.Action.Destroy'),
      destroy: request('composition.resource.action.deployment.destroy'),
    },
    lacks: ['detachable disks', 'add-machines'],
    logins: '/identity/api/tokens',
    briefSessions: { vra7: { tokenLifeMs: 25 * 60_000 } },
    countSnapshots: async (sim) => (await sim.inventory('other')).length,
  },
];

/** Someone who uses the simulated vRA 7 directly. Paths are those of the catalog service. */
export async function vra7As(sim, account = accounts.colleague) {
  const { url } = sim.config.endpoints.vra7;
  const { id: token } = (await jsonApi(url).post('/identity/api/tokens', { ...account, tenant: TENANT }))
    .body;
  const api = jsonApi(url + CONSUMER, { authorization: `Bearer ${token}` });
  const read = async (path) => (await api.get(path)).body;

  /** Posts a template back, and answers with the response and the id of the new request. */
  async function file(requests, edit) {
    const template = await read(`${requests}/template`);
    edit(template.data, template);
    const response = await api.post(requests, template);
    return { ...response, id: response.headers.get('location')?.split('/').at(-1) };
  }
  const actionsOn = async (id) => (await read(`/resources/${id}/actions`)).content;
  return {
    api,
    token,
    read,
    actionsOn,
    async deploy(item, edit = () => {}) {
      const { content } = await read(`/entitledCatalogItemViews?$filter=name eq '${item}'&$orderby=id desc`);
      return file(`/entitledCatalogItems/${content[0].catalogItemId}/requests`, edit);
    },
    async run(id, name, edit = () => {}) {
      const action = (await actionsOn(id)).find((each) => each.name === name);
      return file(`/resources/${id}/actions/${action.id}/requests`, edit);
    },
  };
}
