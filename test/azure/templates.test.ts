import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { readSpec } from '../../files/spec.ts';
import { readTemplateJson } from '../../files/template.ts';
import { declare, deploying, fromTemplate, nested, network, server, templateOf } from '../support/azure.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { startQuickly } from '../support/platforms.ts';
import { describeWithSpecs, specs } from '../support/specs.ts';
import { wiretap } from '../support/wiretap.ts';

const refusalOf = async (tenure, spec) => (await tenure.api.post('/v1/deployments', spec)).body;
const failureOf = async (tenure, spec) =>
  (await tenure.finish(await tenure.submit('/deployments', spec))).error;

const bigIp = {
  ...{ adminPasswordOrKey: 'Pa55-w0rd!', dnsLabel: 'edge', restrictedSrcAddress: '*' },
  ...{ vnetName: 'shared-vnet', vnetResourceGroupName: 'Sandbox', numberOfExternalIps: '1' },
  ...{ mgmtSubnetName: 'mgmt', externalSubnetName: 'external', internalSubnetName: 'internal' },
  ...{ mgmtIpAddress: '10.0.1.10', externalIpAddressRangeStart: '10.0.2.10', internalIpAddress: '10.0.3.10' },
};
const ownNetwork = {
  ...{
    location: 'westeurope',
    vmName: 'win',
    adminPassword: 'Pa55-w0rd!',
    virtualMachineSize: 'Standard_A1',
  },
  ...{
    virtualNetworkName: 'own',
    virtualNetworkNewOrExisting: 'new',
    virtualNetworkResourceGroup: 'Sandbox',
  },
  ...{ virtualNetworkAddressPrefix: '10.1.0.0/16', subnetName: 'apps', subnetAddressPrefix: '10.1.0.0/24' },
};

describeWithSpecs('the destroy that left the machine', () => {
  test.each([
    ['f5-bigip-3nic-5.5.0.0', bigIp, 1, 1],
    ['f5-bigip-3nic-10.3.0.0', bigIp, 1, 1],
    ['vm-new-or-existing-vnet', ownNetwork, 1, 2],
    ['vm-attached-and-empty-disks', {}, 1, 3],
    ['vms-copy-loop-load-balancer', {}, 3, 9],
  ])(
    '%s deploys, and its teardown leaves exactly what was there before',
    async (file, parameters, machines, disks) => {
      const tenure = await startQuickly();
      const before = await tenure.sim.everything();

      const lab = await tenure.provision(
        fromTemplate(readTemplateJson(`${specs}/azure/${file}.json`), { parameters }),
      );
      const made = await tenure.sim.inventory();
      const { receipt } = await tenure.succeed('lab', { action: 'destroy' });

      expect(lab.machines).toHaveLength(machines);
      expect(lab.machines.flatMap((machine) => machine.disks).filter(({ foreign }) => !foreign)).toHaveLength(
        disks,
      );
      expect(receipt.map(({ platformId, outcome }) => `${platformId} ${outcome}`).sort()).toEqual(
        made.map(({ id }) => `${id} deleted`).sort(),
      );
      expect(await tenure.sim.everything()).toEqual(before);
      expect((await tenure.sim.requests('DELETE', '')).filter(({ status }) => status >= 400)).toEqual([]);
    },
  );
});

test.each(['vra8', 'vra7', 'vcd'])('a template is unsupported on %s', async (endpoint) => {
  const tenure = await startQuickly();

  expect((await refusalOf(tenure, deploying(server('web'), {}, { endpoint }))).code).toBe('unsupported');
});

describe('parameters', () => {
  const declared = {
    count: { type: 'int', allowedValues: [1, 2] },
    label: { type: 'string', defaultValue: '' },
    debug: { type: 'bool', defaultValue: false },
    zones: { type: 'array', defaultValue: [] },
    password: { type: 'secureString', defaultValue: '' },
  };
  const outputs = Object.fromEntries(
    Object.entries(declared).map(([name, { type }]) => [name, { type, value: `[parameters('${name}')]` }]),
  );
  const given = (parameters) =>
    fromTemplate(templateOf(server('web'), { parameters: declared, outputs }), { parameters });

  test('the number that was refused whatever was tried is sent as its declared type, in Incremental mode', async () => {
    const { exchanges, transportFor } = wiretap();
    const tenure = await startQuickly({}, { transportFor });

    const lab = await tenure.provision(
      given({ COUNT: '2', label: 7, debug: 'yes', zones: '["1"]', password: 'hunter22' }),
    );

    expect(lab.outputs).toEqual({ count: 2, label: '7', debug: true, zones: ['1'] });
    const modes = exchanges.flatMap(
      ({ request }) => request.body?.match(/^\{"properties":\{"mode":"(\w+)"/)?.[1] ?? [],
    );
    expect(modes).toEqual(['Incremental', 'Incremental', 'Incremental']);
  });

  test('what is missing, mistyped, unknown or invalid is refused with the innermost reason, and nothing is made', async () => {
    const tenure = await startQuickly();
    const cases = [
      [given({}), 'template.parameters.count: Required: a whole number.'],
      [given({ count: 'two' }), 'Must be a whole number, but is text.'],
      [given({ count: 3 }), 'Must be one of "1", "2".'],
      [given({ count: 1, lable: 'x' }), 'Did you mean "label"?'],
      [fromTemplate({ parameters: {} }), 'This is not an ARM template'],
      [deploying([network("[nonsense('x')]")]), "The template function 'nonsense' is not valid"],
      [
        deploying(server('web', { hardwareProfile: { vmSize: 'Huge' } })),
        '400: InvalidParameter: The value Huge provided',
      ],
      [
        deploying(server('web'), {}, { placement: 'Nowhere' }),
        'placement: azure refused with 404: ResourceGroupNotFound',
      ],
      [deploying(server('web'), {}, { placement: '../..' }), 'Must be the name of a resource group.'],
    ];

    for (const [spec, words] of cases)
      expect(await refusalOf(tenure, spec)).toMatchObject({
        code: 'invalid-input',
        detail: expect.stringContaining(words),
      });
    const misnamed = await failureOf(tenure, deploying(server('web'), {}, { machines: [{ name: 'wbe' }] }));
    await tenure.sim.set({ azure: { validateIsAsync: true } });
    const late = await failureOf(tenure, cases[6][0]);

    expect(misnamed.detail).toContain('The template makes no machine "wbe".');
    expect(late.detail).toBe(
      'azure refused the template: InvalidParameter: The value Huge provided for the VM size is not valid.',
    );
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('no value is shown or logged, secure or not, even when Azure quotes it back', async () => {
    const tenure = await startQuickly({
      taskFaults: [{ do: 'fail', message: 'Ran: install hunter22 LICENCE-KEY-1' }],
    });

    const error = await failureOf(tenure, given({ count: 1, label: 'LICENCE-KEY-1', password: 'hunter22' }));

    expect(error.detail).toContain('AllocationFailed: Ran: install (secret) (parameter label).');
    expect(JSON.stringify([tenure.log, tenure.published, await tenure.deployment('lab')])).not.toMatch(
      /hunter22|LICENCE/,
    );
  });
});

describe('what is not ours', () => {
  const redeclared = network('shared-vnet', ['mgmt', 'external', 'internal']);

  test('a template that would overwrite it is refused, even from inside a nested deployment', async () => {
    const tenure = await startQuickly();
    const spec = deploying([nested('network', [redeclared]), ...server('web')]);

    const early = await refusalOf(tenure, spec);
    await tenure.sim.set({ azure: { validateIsAsync: true, whatIfIsAsync: false } });
    const late = await failureOf(tenure, spec);

    for (const { errors } of [early, late])
      expect(errors).toMatchObject([
        { path: 'template.borrow', message: expect.stringContaining('/shared-vnet"') },
      ]);
    expect(await tenure.sim.tasks()).toEqual([]);
  });

  test.each([
    ['the spec borrows', { borrow: ['shared-vnet'] }, {}, 'was borrowed'],
    ['what-if overlooked', {}, { validateIsAsync: true, unforeseenResources: ['shared-vnet'] }, 'Review it'],
  ])(
    'the update that deleted a hundred other resources: what %s is kept',
    async (_, template, azure, words) => {
      const tenure = await startQuickly({ azure });
      const before = await tenure.sim.everything();
      await tenure.provision(deploying([redeclared, ...server('web')], template));

      const { receipt } = await tenure.succeed('lab', { action: 'destroy' });

      expect(receipt.filter(({ outcome }) => outcome !== 'deleted')).toMatchObject([
        { name: 'shared-vnet', outcome: 'kept', reason: expect.stringContaining(words) },
      ]);
      expect(await tenure.sim.everything()).toEqual(before);
    },
  );

  test('a template that what-if cannot see all of is not deployed', async () => {
    const tenure = await startQuickly();
    const inner = nested('later', server('web'));
    inner.properties.parameters = { prefix: { value: "[reference('own').subnets]" } };

    const error = await failureOf(tenure, deploying([network('own'), inner]));

    expect(error).toMatchObject({
      code: 'unsupported',
      detail: expect.stringContaining('NestedDeploymentShortCircuited'),
    });
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('of two deployments that both find a name free, one gets it', async () => {
    // Slow, so that nothing of the first is there yet when the second asks.
    const tenure = await startQuickly({ taskMs: 60_000 });
    const both = [];
    for (const name of ['one', 'two'])
      both.push(await tenure.submit('/deployments', deploying(server('web'), {}, { name })));

    const ended = [await tenure.finish(both[0]), await tenure.finish(both[1])];

    expect(ended.map(({ status }) => status).sort()).toEqual(['failed', 'succeeded']);
    expect(ended.find(({ error }) => error).error.detail).toContain('belongs to the deployment');
    expect(await tenure.sim.tasks()).toEqual(['deploy']);
  });
});

describe('files', () => {
  function folderWith(files) {
    const folder = temporaryFolder();
    const spec =
      'name: lab\nendpoint: azure\ntemplate: { file: t.json, parametersFile: p.json, parameters: { b: "${env:B}" } }';
    const parameters = '{"$schema": "x", "parameters": {"a": {"value": 1}, "B": {"value": "from the file"}}}';
    for (const [name, content] of Object.entries({ 'lab.yaml': spec, 'p.json': parameters, ...files }))
      writeFileSync(path.join(folder, name), content);
    return path.join(folder, 'lab.yaml');
  }
  const source =
    '\ufeff{ // it\'s "new"\r\n/* "a\r\nb" */ "url": "https://a/*b*/", "long": "[concat(\r\n\t\'a\')]", "resources": [],\r\n}';

  test.each(['utf8', 'utf16le'])(
    'a template in %s loads as Azure takes it, with its parameters file',
    (encoding) => {
      const { value } = readSpec(folderWith({ 't.json': Buffer.from(source, encoding) }), { B: 'own' });

      expect(value.template).toEqual({
        content: { url: 'https://a/*b*/', long: "[concat(\n\t'a')]", resources: [] },
        parameters: { a: 1, b: 'own' },
      });
    },
  );

  test.each([
    [{ 't.json': '{"a": "two\nlines",\n"b" 1}' }, 't.json:3: This is not valid JSON: colon expected.'],
    [{ 't.json': ' '.repeat(4 * 2 ** 20 + 1) }, 't.json: The file is larger than the limit of 4 MiB.'],
    [{ 't.json': '['.repeat(100_000) }, 't.json: The JSON nests too deeply.'],
    [{ 't.json': '{}', 'p.json': '{"a": 1}' }, 'p.json: A parameters file has the form'],
    [{}, 't.json: There is no such file.'],
  ])('a bad one is refused with its name and line (%#)', (files, message) => {
    expect(() => readSpec(folderWith(files), { B: '' })).toThrow(message);
  });

  test('a template of nearly 4 MiB deploys, and a larger one is refused', async () => {
    const tenure = await startQuickly();
    const ofSize = (mib) => {
      const variables = { blob: randomBytes(mib * 2 ** 19).toString('hex') };
      return fromTemplate(templateOf([declare('Storage/storageAccounts', 'files')], { variables }));
    };

    expect((await refusalOf(tenure, ofSize(4))).detail).toBe(
      'template.content: The template is larger than the limit of 4 MiB.',
    );
    expect((await tenure.provision(ofSize(3.875))).status).toBe('ready');
  });
});
