// Azure for tests: small templates, its entry in test/support/platforms.ts, and a client that goes round Tenure.
import { application, sharedNetwork, subscription, tenant } from '../../simulator/azure/seed.ts';

export const sandbox = `${subscription}/resourceGroups/Sandbox`;
export const idOf = (type, name) => `${sandbox}/providers/Microsoft.${type}/${name}`;

export const declare = (type, name, properties = {}, more = {}) => ({
  type: `Microsoft.${type}`,
  apiVersion: '2024-05-01',
  name,
  location: 'westeurope',
  properties,
  ...more,
});

export const nic = (name, subnet = `${sharedNetwork.id}/subnets/internal`, more = {}) =>
  declare(
    'Network/networkInterfaces',
    name,
    { ipConfigurations: [{ name: 'primary', properties: { subnet: { id: subnet } } }] },
    more,
  );

export const network = (name, subnets = ['apps']) =>
  declare('Network/virtualNetworks', name, {
    subnets: subnets.map((subnet, index) => ({
      name: subnet,
      properties: { addressPrefix: `10.0.${index + 1}.0/24` },
    })),
  });

/** A machine and its NIC. */
export const server = (name, properties = {}) => [
  nic(`${name}-nic`),
  declare(
    'Compute/virtualMachines',
    name,
    {
      hardwareProfile: { vmSize: 'Standard_B1ms' },
      storageProfile: { osDisk: { createOption: 'FromImage' } },
      networkProfile: { networkInterfaces: [{ id: idOf('Network/networkInterfaces', `${name}-nic`) }] },
      ...properties,
    },
    { dependsOn: [`${name}-nic`] },
  ),
];

export const templateOf = (resources, more = {}) => ({
  $schema: 'https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#',
  contentVersion: '1.0.0.0',
  resources,
  ...more,
});

export const nested = (name, resources, more = {}) =>
  declare('Resources/deployments', name, { mode: 'Incremental', template: templateOf(resources) }, more);

export const fromTemplate = (content, template = {}, more = {}) => ({
  name: 'lab',
  endpoint: 'azure',
  template: { content, ...template },
  ...more,
});

export const deploying = (resources, template = {}, more = {}) =>
  fromTemplate(templateOf(resources), template, more);

const post = (path, task = undefined) => ({ method: 'POST', path, task });
const put = (path, task) => ({ method: 'PUT', path, task });
const del = (path, task) => ({ method: 'DELETE', path, task });
const deletingMachine = [del('/virtualmachines/', 'delete-machine'), del('/disks/', 'delete-disk')];

export const azureWays = [
  {
    name: 'Azure',
    spec(count = 1, settings = [], more = {}) {
      const nameAt = (index) => `${more.name ?? 'lab'}-${index}`;
      const machines = settings.map((setting, index) => ({ name: nameAt(index), ...setting }));
      const resources = Array.from({ length: count }, (_, index) => server(nameAt(index))).flat();
      return deploying(resources, {}, { ...(machines.length > 0 && { machines }), ...more });
    },
    calls: {
      provision: [post('/whatIf'), put('/deployments/', 'deploy')],
      'add-disk': [put('/disks/', 'create-disk'), post('/attachDetachDataDisks', 'attach-disk')],
      reboot: [post('/restart', 'restart')],
      snapshot: [put('-lun0-', 'create-snapshot'), put('-os-', 'create-snapshot')],
      'remove-machines': deletingMachine,
      destroy: [
        ...deletingMachine,
        del('/networkinterfaces/', 'delete-resource'),
        del('/deployments/', 'delete-deployment'),
      ],
    },
    lacks: ['add-machines', 'any size', 'revert-snapshot', 'reset', 'suspend'],
    sizeNames: { '4x8192': 'Standard_F4s_v2', '2x8192': 'Standard_D2s_v5', '2x4096': 'Standard_B2s' },
    detach: 'detach-disk',
    attach: 'attach-disk',
    logins: '/oauth2/v2.0/token',
    briefSessions: { azure: { tokenLifeMs: 25 * 60_000 } },
    looseParts: true,
    bootGrowsOffline: true,
    countSnapshots: async (sim) =>
      (await sim.inventory('other')).filter(({ id }) => /\/snapshots\/.*-os-/.test(id)).length,
  },
];

/** Someone who uses the simulated Azure directly. */
export async function azureDirectly(sim) {
  const { url } = sim.config.endpoints.azure;
  const form = {
    grant_type: 'client_credentials',
    client_id: application.clientId,
    client_secret: application.clientSecret,
    scope: `${url}/.default`,
  };
  const login = await fetch(`${url}/${tenant}/oauth2/v2.0/token`, {
    method: 'POST',
    body: new URLSearchParams(form),
  });
  const headers = {
    authorization: `Bearer ${(await login.json()).access_token}`,
    'content-type': 'application/json',
  };

  async function send(method, path, body = undefined) {
    const version = path.includes('/locks/')
      ? '2020-05-01'
      : path.includes('/vaults/')
        ? '2023-07-01'
        : '2024-05-01';
    const address = URL.canParse(path) ? path : `${url}${path}?api-version=${version}`;
    const response = await fetch(address, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
  }
  async function create(id, body) {
    const answer = await send('PUT', id, body);
    if (answer.status >= 300) throw new Error(`Azure refused ${id}: ${JSON.stringify(answer.body)}`);
    return id;
  }
  return {
    send,
    make: (resource) => create(`${sandbox}/providers/${resource.type}/${resource.name}`, resource),
    lock: (id) =>
      create(`${id}/providers/Microsoft.Authorization/locks/keep-out`, {
        properties: { level: 'CanNotDelete' },
      }),
  };
}
