// The shapes of real answers, as the recordings in Microsoft's azure-cli show them. The values are our own.
import { azureDirectly, declare, deploying, idOf, nested, server } from '../support/azure.ts';
import { directTransport } from '../support/loopback.ts';
import { startQuickly } from '../support/platforms.ts';

const text = expect.any(String);
const WEB = idOf('Compute/virtualMachines', 'web');

test('the simulator answers as Azure was recorded to', async () => {
  const tenure = await startQuickly();
  const osDisk = { createOption: 'FromImage', diffDiskSettings: { option: 'Local' } };
  const resources = server('web', {
    hardwareProfile: { vmSize: 'Standard_DS1_v2' },
    storageProfile: { osDisk },
  });
  const { platformId } = await tenure.provision(deploying([nested('module', resources)]));
  const { send, make } = await azureDirectly(tenure.sim);
  const read = async (id) => (await send('GET', id)).body;
  const diskId = await make(declare('Compute/disks', 'data', { diskSizeGB: 1 }));
  await tenure.skip(1);

  expect((await read(WEB)).properties).toMatchObject({
    vmId: text,
    timeCreated: text,
    storageProfile: {
      osDisk: { ...osDisk, name: text, managedDisk: { id: text }, deleteOption: 'Delete', diskSizeGB: 30 },
      dataDisks: [],
    },
  });
  expect((await read(idOf('Network/networkInterfaces', 'web-nic'))).properties).toMatchObject({
    resourceGuid: text,
    virtualMachine: { id: expect.stringMatching(/\/web$/) },
  });
  expect((await read(platformId)).properties.outputResources).toEqual([
    { id: expect.stringMatching(/\/web-nic$/) },
    { id: expect.stringMatching(/\/web$/) },
  ]);
  const operations = (await read(`${platformId}/operations`)).value.map(({ properties }) => properties);
  expect(operations.map((each) => [each.provisioningOperation, each.targetResource?.resourceName])).toEqual([
    ['Create', 'module'],
    ['EvaluateDeploymentOutput', undefined],
  ]);
  const attaching = await send('POST', `${WEB}/attachDetachDataDisks`, { dataDisksToAttach: [{ diskId }] });
  expect([attaching.status, attaching.headers.get('azure-asyncoperation')]).toEqual([200, text]);
});

test('a status address is asked for with the whole of its signature', async () => {
  const signature = `&t=6390&c=${'MIIIrz-_'.repeat(350)}&s=${'YOr8'.repeat(85)}&h=Zatp`;
  const polls = [];
  const transportFor = (endpoint) => {
    const send = directTransport(endpoint);
    return async (request) => {
      if (request.url.includes('/locations/') && request.url.includes('/operations/'))
        polls.push(request.url);
      const { headers, ...response } = await send(request);
      const link = headers['azure-asyncoperation'];
      return {
        ...response,
        headers: { ...headers, ...(link && { 'azure-asyncoperation': link + signature }) },
      };
    };
  };
  const tenure = await startQuickly({}, { transportFor });
  await tenure.provision(deploying(server('web')));

  await tenure.succeed('lab', { action: 'power-off' });

  expect(new Set(polls.map((url) => url.endsWith(signature)))).toEqual(new Set([true]));
});
