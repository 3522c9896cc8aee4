import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { application } from '../../simulator/azure/seed.ts';
import { Scope } from '../../simulator/azure/template/scope.ts';
import { azureDirectly, declare, idOf, network, nic, sandbox, server, templateOf } from '../support/azure.ts';
import { simulator } from '../support/simulator.ts';
import { StillClock } from '../support/still-clock.ts';

const trial = idOf('Resources/deployments', 'trial');

async function start(azure = {}) {
  const clock = new StillClock();
  const sim = await simulator(clock, { settings: { taskMs: 100, azure } });
  const { send } = await azureDirectly(sim);
  const settled = (answer) => (clock.jumpTo(clock.time + 1000), answer);
  const deploy = async (resources, mode = 'Incremental') =>
    settled(await send('PUT', trial, { properties: { mode, template: templateOf(resources) } }));
  return { sim, send, deploy, remove: async (id) => settled(await send('DELETE', id)) };
}

test('Azure’s own SDKs deploy, change and delete against it', async () => {
  const sim = await simulator(
    { milliseconds: Date.now },
    { settings: { taskMs: 10, azure: { pageSize: 1 } }, tls: true },
  );
  const endpoint = sim.config.endpoints.azure;
  const given = JSON.stringify({ ...endpoint, ...application, template: templateOf(server('web')) });

  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['test/simulator/azure-sdk-session.js', given],
    { env: { NODE_EXTRA_CA_CERTS: endpoint.caFile } },
  );

  expect(JSON.parse(stdout)).toEqual({
    changes: ['Create', 'Create', 'Ignore'],
    state: 'Succeeded',
    made: ['web-nic', 'web'],
    size: 'Standard_F4s_v2',
    snapshotGb: 8,
    power: 'PowerState/deallocated',
    refusal: 'OperationNotAllowed',
  });
  expect((await sim.inventory()).map(({ name }) => name)).toEqual([
    'web-nic',
    expect.stringContaining('OsDisk'),
    'data',
    'copy',
  ]);
});

test('nothing is deleted while it is in use, and deleting a deployment deletes only its record', async () => {
  const { sim, deploy, remove } = await start();
  const [vnet, guard, address] = [
    idOf('Network/virtualNetworks', 'own'),
    idOf('Network/networkSecurityGroups', 'guard'),
    idOf('Network/publicIPAddresses', 'ip'),
  ];
  const card = nic('web-nic', `${vnet}/subnets/apps`, { dependsOn: ['own', 'guard', 'ip'] });
  card.properties.networkSecurityGroup = { id: guard };
  card.properties.ipConfigurations[0].properties.PublicIpAddress = { Id: address };
  await deploy([
    network('own'),
    declare('Network/networkSecurityGroups', 'guard'),
    declare('Network/publicIPAddresses', 'ip'),
    card,
    server('web')[1],
  ]);
  await remove(trial);
  const held = [
    idOf('Network/networkInterfaces', 'web-nic'),
    (await sim.inventory('disk'))[0].id,
    vnet,
    address,
    guard,
  ];

  const codes = [];
  for (const id of held) codes.push((await remove(id)).body.error.code);
  for (const id of [idOf('Compute/virtualMachines', 'web'), ...held])
    expect((await remove(id)).status).toBe(202);

  expect(codes).toEqual([
    'NicInUse',
    'OperationNotAllowed',
    'InUseSubnetCannotBeDeleted',
    'PublicIPAddressCannotBeDeleted',
    'InUseNetworkSecurityGroupCannotBeDeleted',
  ]);
  expect(await sim.inventory()).toEqual([]);
  expect((await remove(vnet)).status).toBe(204);
});

test('a failed deployment lists no output resources, and Complete mode deletes what is not declared', async () => {
  const { sim, send, deploy } = await start({ failingResources: ['web'] });

  await deploy(server('web'));

  const { properties } = (await send('GET', trial)).body;
  expect([properties.provisioningState, properties.outputResources]).toEqual(['Failed', undefined]);
  await sim.set({ azure: { nicReservedMs: 0 } });
  await deploy(server('web'));
  await deploy([], 'Complete');
  expect(await sim.everything()).toMatchObject([{ name: 'trial' }]);
});

test('an empty bucket of reads is answered with 429 and a time to wait', async () => {
  const { send } = await start({ readBucket: 1 });

  const [first, second] = [await send('GET', sandbox), await send('GET', sandbox)];

  expect([first.status, second.status, second.headers.get('retry-after')]).toEqual([200, 429, '10']);
});

describe('the template language', () => {
  const variables = {
    First: "[variables('second').A[1]]",
    second: { a: [0, 'one'] },
    loop: "[variables('loop')]",
  };
  const evaluate = (value) =>
    new Scope({ deploymentId: trial }, { variables }, {}).evaluate(value, { loops: {} });

  test.each([
    ["[CONCAT('it''s ', 1, variables('first'))]", "it's 1one"],
    ['[[literal]', '[literal]'],
    ["[if(equals(1, 1), 'taken', variables('missing'))]", 'taken'],
    ["[resourceId('Sandbox', 'Microsoft.Compute/disks/', 'd')]", idOf('Compute/disks', 'd')],
    ["[length(uniqueString('a'))]", 13],
    [{ copy: [{ name: 'luns', count: 2, input: "[copyIndex('luns', 1)]" }] }, { luns: [1, 2] }],
  ])('%j is %j', (source, value) => {
    expect(evaluate(source)).toEqual(value);
  });

  test.each(['[nonsense()]', "[concat('a']", "[variables('loop')]", "[add('1', 1)]", '[copyIndex()]'])(
    '%s is an invalid template',
    (source) => {
      expect(() => evaluate(source)).toThrow('Deployment template validation failed');
    },
  );
});
