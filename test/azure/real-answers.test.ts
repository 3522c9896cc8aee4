// What Azure does with templates as people write them.
import {
  azureDirectly,
  declare,
  deploying,
  fromTemplate,
  idOf,
  nested,
  network,
  server,
  templateOf,
} from '../support/azure.ts';
import { startQuickly } from '../support/platforms.ts';

const refusalOf = async (tenure, spec) => (await tenure.api.post('/v1/deployments', spec)).body;
const provisioning = async (tenure, spec) => tenure.finish(await tenure.submit('/deployments', spec));
const notDeleted = ({ receipt }) => receipt.filter(({ outcome }) => outcome !== 'deleted');

describe('a resource that cannot be read like others', () => {
  test('a diagnostic setting, which has no location and needs a preview version, is deleted', async () => {
    const tenure = await startQuickly();
    const directly = await azureDirectly(tenure.sim);
    const scope = await directly.make(declare('Network/networkSecurityGroups', 'shared'));
    const before = await tenure.sim.everything();
    await tenure.provision(
      deploying([...server('web'), declare('Insights/diagnosticSettings', 'to-logs', {}, { scope })]),
    );

    expect(notDeleted(await tenure.succeed('lab', { action: 'destroy' }))).toEqual([]);
    expect(await tenure.sim.everything()).toEqual(before);
  });

  test('an access policy on someone else’s vault stays, and the receipt names it', async () => {
    const tenure = await startQuickly();
    const directly = await azureDirectly(tenure.sim);
    await directly.make(declare('KeyVault/vaults', 'company'));
    const lab = await tenure.provision(
      deploying([...server('web'), declare('KeyVault/vaults/accessPolicies', 'company/add')]),
    );

    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(lab).toMatchObject({ status: 'ready', machines: [{ name: 'web' }] });
    expect(notDeleted(destroy)).toMatchObject([
      { name: 'add', outcome: 'kept', reason: expect.stringContaining('read') },
    ]);
    expect(await tenure.sim.inventory('machine')).toEqual([]);
  });

  test('one that the account can read no longer holds up neither a stop nor the deletion of the rest', async () => {
    const tenure = await startQuickly();
    await tenure.provision(deploying([...server('web'), declare('Storage/storageAccounts', 'logs')]));
    await tenure.sim.set({ azure: { forbidden: ['logs'] } });
    await tenure.succeed('lab', { action: 'power-off' });

    const destroy = await tenure.act('lab', { action: 'destroy' });

    expect(notDeleted(destroy)).toMatchObject([
      { name: 'logs', outcome: 'left', reason: expect.stringContaining('AuthorizationFailed') },
      { kind: 'deployment', outcome: 'left' },
    ]);
    await tenure.sim.set({ azure: { forbidden: [] } });
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  });
});

test.each([
  ['a network’s', '2024-05-01'],
  ['a storage account’s', '2024-01-01'],
])('%s API version that the region does not serve gives way to the one before', async (_, version) => {
  const tenure = await startQuickly();
  await tenure.provision(deploying([...server('web'), declare('Storage/storageAccounts', 'logs')]));
  await tenure.sim.set({ azure: { versionsNotServed: [version] } });

  await tenure.succeed('lab', { action: 'destroy' });

  expect(await tenure.sim.inventory()).toEqual([]);
});

test('two deployments whose modules have one name are both whole', async () => {
  const tenure = await startQuickly({ taskMs: 5000 });
  const withModule = (name) => deploying([nested('machine', server(name))], {}, { name });
  const first = await tenure.submit('/deployments', withModule('one'));
  await tenure.reach(first, ({ waitingFor }) => waitingFor?.includes('Deploy the template'));
  // The first has ended on Azure, and a namesake replaces its module's record before Tenure looks.
  await tenure.idle();
  tenure.clock.time += 10_000;
  const directly = await azureDirectly(tenure.sim);
  const properties = { mode: 'Incremental', template: withModule('two').template.content };
  await directly.make(declare('Resources/deployments', 'theirs', properties));
  tenure.clock.time += 10_000;

  expect((await tenure.finish(first)).status).toBe('succeeded');
  expect((await tenure.deployment('one')).machines).toMatchObject([{ name: 'one' }]);
  await tenure.succeed('one', { action: 'destroy' });
  expect((await tenure.sim.inventory()).filter(({ name }) => name.startsWith('one'))).toEqual([]);
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ name: 'two' }]);
});

describe('what a what-if does not see', () => {
  const linked = (templateLink, more) =>
    declare('Resources/deployments', 'machines', { mode: 'Incremental', templateLink }, more);

  test.each([
    ['a linked template', linked({ uri: 'https://example.com/vm.json' })],
    ['a template spec', linked({ id: idOf('Resources/templateSpecs', 'vm/versions/1') })],
    ['a link inside a module', nested('outer', [linked({ relativePath: 'vm.json' })])],
    ['a link in a module with symbolic names', nested('outer', { vm: linked({ relativePath: 'vm.json' }) })],
  ])('%s is refused before Azure is asked', async (_, resource) => {
    const tenure = await startQuickly();

    const refusal = await refusalOf(tenure, deploying([resource]));

    expect(refusal).toMatchObject({
      code: 'unsupported',
      detail: expect.stringMatching(/"machines".*inline/),
    });
    expect(await tenure.sim.requests('POST', '/deployments/')).toEqual([]);
  });

  test('a link that is switched off is no obstacle', async () => {
    const tenure = await startQuickly();
    const off = linked({ uri: 'https://example.com/vm.json' }, { condition: false });

    expect((await tenure.provision(deploying([off, ...server('web')]))).status).toBe('ready');
  });

  test('a provision that made a machine unforeseen is no success', async () => {
    const tenure = await startQuickly({ azure: { unforeseenResources: ['web'] } });

    expect((await provisioning(tenure, deploying(server('web')))).error.detail).toMatch(/web.*not foreseen/);
  });

  test('a shared subnet that is forecast as new is not taken for the deployment’s', async () => {
    const tenure = await startQuickly({ azure: { forecastAsNew: ['apps'] } });
    await (await azureDirectly(tenure.sim)).make(network('shared'));
    const before = await tenure.sim.everything();
    const subnet = declare('Network/virtualNetworks/subnets', 'shared/apps', {
      addressPrefix: '10.0.1.0/24',
    });

    const { error } = await provisioning(tenure, deploying([subnet]));

    expect(error.detail).toMatch(/would overwrite .*subnets\/apps/);
    expect(await tenure.sim.everything()).toEqual(before);
  });
});

describe('parameters with named types', () => {
  const bySymbol = Object.fromEntries(server('web').map((resource) => [resource.name, resource]));
  const content = templateOf(bySymbol, {
    languageVersion: '2.0',
    definitions: {
      lock: { type: 'object', nullable: true },
      count: { type: 'int' },
      password: { type: 'securestring' },
      login: {
        type: 'object',
        properties: { user: { type: 'string' }, password: { $ref: '#/definitions/password' } },
      },
    },
    parameters: {
      lock: { $ref: '#/definitions/lock' },
      count: { $ref: '#/definitions/count' },
      logins: { type: 'array', items: { $ref: '#/definitions/login' } },
    },
    outputs: {
      echo: { type: 'object', value: { count: "[parameters('count')]", logins: "[parameters('logins')]" } },
    },
  });

  test('one that may be null can be left out, a value gets its type, and a secure part is struck', async () => {
    const tenure = await startQuickly();
    const parameters = { count: '2', logins: [{ user: 'operator', password: 'Pa55-w0rd!' }] };

    const { outputs } = await tenure.provision(fromTemplate(content, { parameters }));

    expect(outputs.echo).toEqual({ count: 2, logins: [{ user: 'operator', password: '(secret)' }] });
  });

  test('one that is required is asked for by its type', async () => {
    const { errors } = await refusalOf(
      await startQuickly(),
      fromTemplate(content, { parameters: { logins: [] } }),
    );

    expect(errors).toEqual([{ path: 'template.parameters.count', message: 'Required: a whole number.' }]);
  });
});

test('a disk for a machine in a zone is in no zone if its kind of storage is zone-redundant', async () => {
  const tenure = await startQuickly();
  const osDisk = { createOption: 'FromImage', managedDisk: { storageAccountType: 'Premium_ZRS' } };
  const [nic, vm] = server('web', { storageProfile: { osDisk } });
  await tenure.provision(deploying([nic, { ...vm, zones: ['1'] }]));

  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 8 });

  expect(await tenure.sim.inventory('disk')).toHaveLength(2);
});
