// Templates as Bicep emits them: languageVersion 2.0, symbolic names, modules and extension resources.
import { readTemplateJson } from '../../files/template.ts';
import { sharedNetwork } from '../../simulator/azure/seed.ts';
import { declare, fromTemplate, idOf, nic, server, templateOf } from '../support/azure.ts';
import { startQuickly } from '../support/platforms.ts';
import { describeWithSpecs, specs } from '../support/specs.ts';

const symbolic = (resources, more = {}) => templateOf(resources, { languageVersion: '2.0', ...more });

const moduleOf = (name, template, parameters = {}, more = {}) =>
  declare(
    'Resources/deployments',
    name,
    { mode: 'Incremental', expressionEvaluationOptions: { scope: 'inner' }, template, parameters },
    more,
  );

async function expectCleanTeardown(tenure, names) {
  for (const name of names) {
    const { receipt } = await tenure.succeed(name, { action: 'destroy' });
    expect(receipt.filter(({ outcome }) => !['deleted', 'already-gone'].includes(outcome))).toEqual([]);
  }
  expect(await tenure.sim.inventory()).toEqual([]);
}

test('a machine with a module, an extension, a role and a diagnostic setting deploys and leaves nothing', async () => {
  const tenure = await startQuickly();
  const [, machine] = server('web');
  const onMachine = { scope: 'Microsoft.Compute/virtualMachines/web', dependsOn: ['vm'] };
  const content = symbolic(
    {
      shared: { ...declare('Network/virtualNetworks', 'shared-vnet'), existing: true },
      card: moduleOf('nic', symbolic({ nic: nic('web-nic') })),
      vm: { ...machine, identity: { type: 'SystemAssigned' }, dependsOn: ['card'] },
      script: declare('Compute/virtualMachines/extensions', 'web/script', {}, { dependsOn: ['vm'] }),
      logs: declare('Insights/diagnosticSettings', 'logs', {}, onMachine),
      roles: declare(
        'Authorization/roleAssignments',
        "[guid(parameters('readers')[copyIndex()].id)]",
        { principalId: "[reference('vm', '2024-05-01', 'full').identity.principalId]" },
        { ...onMachine, copy: { name: 'roles', count: "[length(parameters('readers'))]" } },
      ),
    },
    {
      definitions: { reader: { type: 'object', properties: { id: { type: 'string' } } } },
      parameters: { readers: { type: 'array', items: { $ref: '#/definitions/reader' } } },
      outputs: {
        range: { type: 'string', value: "[reference('shared').addressSpace.addressPrefixes[0]]" },
        readers: {
          type: 'array',
          value: "[map(parameters('readers'), lambda('r', lambdaVariables('r').id))]",
        },
      },
    },
  );

  const lab = await tenure.provision(
    fromTemplate(content, { parameters: { readers: [{ id: 'a' }, { id: 'b' }] } }),
  );

  expect(lab).toMatchObject({
    machines: [{ name: 'web' }],
    outputs: { range: '10.0.0.0/16', readers: ['a', 'b'] },
  });
  expect((await tenure.sim.inventory()).filter(({ id }) => id.includes('/roleassignments/'))).toHaveLength(2);
  await expectCleanTeardown(tenure, ['lab']);
  expect(await tenure.sim.everything()).toMatchObject([{ id: sharedNetwork.id.toLowerCase() }]);
});

test('a module that takes what only the run can tell is refused by name, before anything is made', async () => {
  const tenure = await startQuickly();
  const inner = symbolic({}, { parameters: { address: { type: 'string' } } });
  const address = { value: "[reference('card').ipConfigurations[0].properties.privateIPAddress]" };
  const content = symbolic({ card: nic('web-nic'), dns: moduleOf('dns', inner, { address }) });

  const { error } = await tenure.finish(await tenure.submit('/deployments', fromTemplate(content)));

  expect(error).toMatchObject({
    code: 'unsupported',
    detail: expect.stringMatching(/'dns'.*resourceId\(\)/),
  });
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('a template with more modules than a what-if expands is refused, before anything is made', async () => {
  const tenure = await startQuickly({ azure: { mostModulesExpanded: 1 } });
  const content = symbolic({
    first: moduleOf('first', templateOf(server('web'))),
    second: moduleOf('second', templateOf(server('db'))),
  });

  const { error } = await tenure.finish(await tenure.submit('/deployments', fromTemplate(content)));

  expect(error).toMatchObject({ code: 'unsupported', detail: expect.stringContaining('"second"') });
  expect(await tenure.sim.inventory()).toEqual([]);
});

describeWithSpecs('Microsoft’s own module for a virtual machine', () => {
  const specFor = (name) =>
    fromTemplate(
      readTemplateJson(`${specs}/azure/bicep-virtual-machine-2024.json`),
      {
        parameters: {
          ...{ name, vmSize: 'Standard_D2s_v3', zone: 0, osType: 'Linux' },
          ...{ adminUsername: 'operator', adminPassword: 'Pa55-w0rd!' },
          imageReference: { publisher: 'Canonical', offer: 'ubuntu', sku: '22_04-lts', version: 'latest' },
          osDisk: { diskSizeGB: 64, managedDisk: { storageAccountType: 'Premium_LRS' } },
          dataDisks: [{ diskSizeGB: 32, managedDisk: { storageAccountType: 'Premium_LRS' } }],
          managedIdentities: { systemAssigned: true },
          lock: { kind: 'CanNotDelete' },
          roleAssignments: [{ roleDefinitionIdOrName: 'Reader', principalId: 'someone' }],
          autoShutdownConfig: { status: 'Enabled', dailyRecurrenceTime: '19:00' },
          extensionNetworkWatcherAgentConfig: { enabled: true },
          nicConfigurations: [
            {
              nicSuffix: '-nic',
              diagnosticSettings: [
                { name: 'metrics', workspaceResourceId: idOf('OperationalInsights/workspaces', 'logs') },
              ],
              ipConfigurations: [
                {
                  name: 'primary',
                  subnetResourceId: `${sharedNetwork.id}/subnets/internal`,
                  pipConfiguration: { publicIpNameSuffix: '-pip' },
                },
              ],
            },
          ],
        },
      },
      { name },
    );

  test('deploys twice in one group, and both leave nothing', async () => {
    const tenure = await startQuickly();

    for (const name of ['one', 'two'])
      expect((await tenure.provision(specFor(name))).machines).toMatchObject([
        { name, disks: [{ sizeGb: 64 }, { sizeGb: 32 }] },
      ]);

    await expectCleanTeardown(tenure, ['one', 'two']);
  });
});
