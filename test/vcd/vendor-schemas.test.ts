import { readFileSync } from 'node:fs';
import { VcdApi } from '../../functions/platforms/vcd/api.ts';
import { readUnlessGone } from '../../functions/platforms/vcd/absence.ts';
import { toObservation } from '../../functions/platforms/vcd/observe.ts';
import { customizationOf } from '../../functions/platforms/vcd/customization.ts';
import { networksOf } from '../../functions/platforms/vcd/vdcs.ts';
import { checkNotBusy, handleOf, progressOf } from '../../functions/platforms/vcd/tasks.ts';
import { one, parseXml } from '../../functions/platforms/vcd/xml.ts';
import { describeWithSpecs, specs } from '../support/specs.ts';
import { startTenure, vApp, vcdMachine } from '../support/tenure.ts';
import { vcdSchemaErrors } from '../support/vcd-schemas.ts';
import { wiretap } from '../support/wiretap.ts';

const recorded = (name) => readFileSync(`${specs}/vcd/samples/${name}.xml`, 'utf8');
const sample = (name) => parseXml(recorded(name));

describeWithSpecs('the vendor’s schemas', () => {
  test('every XML body in both directions is valid', async () => {
    const { exchanges, transportFor } = wiretap();
    const tenure = await startTenure({
      transportFor,
      settings: { taskMs: 500, vcd: { versions: ['33.0'] } },
    });
    const a = {
      name: 'a',
      cpus: 2,
      memoryMb: 2048,
      hostname: 'www',
      userData: 'echo <1>\n',
      storageProfile: 'Fast',
    };
    const on = (action, more = {}) => ({ action, machines: ['a'], ...more });

    const guest = {
      userData: '#cloud-config',
      customization: {
        adminPassword: 'x',
        mustChangePassword: true,
        domain: { name: 'd', username: 'u', password: 'p', ou: 'o' },
      },
    };
    const machines = [
      { ...a, networks: [{ name: 'lan', address: '10.30.9.9' }] },
      { name: 'c', image: 'Linux/cloud-image', size: 'small', placementPolicy: 'site-a', ...guest },
      { name: 'd', properties: { role: 'web' }, ...guest },
    ];

    await tenure.provision(vApp(machines, { placement: 'Production' }));
    for (const action of [
      { action: 'add-machines', machines: [vcdMachine('b', { networks: ['dmz'] })] },
      on('resize', { cpus: 3, memoryMb: 1024, allowRestart: true }),
      on('resize', { machines: ['c'], size: 'large', allowRestart: true }),
      on('add-disk', { name: 'logs', sizeGb: 1 }),
      on('grow-disk', { disk: 'logs', sizeGb: 2 }),
      ...['snapshot', 'revert-snapshot', 'delete-snapshot', 'power-on'].map((name) => on(name)),
      on('add-disk', { name: 'data', sizeGb: 1, keep: true }),
      on('grow-disk', { disk: 'data', sizeGb: 2, allowRestart: true }),
      on('remove-disk', { disk: 'logs' }),
      on('remove-machines'),
      { action: 'destroy' },
    ]) {
      await tenure.succeed('lab', action);
    }

    const sent = exchanges.flatMap(({ request }) => (request.body?.startsWith('<') ? request.body : []));
    const received = exchanges.flatMap(({ response }) =>
      response.body.startsWith('<') ? response.body : [],
    );
    expect(await vcdSchemaErrors([...new Set([...sent, ...received])])).toEqual([]);
    expect(new Set(sent.map((body) => parseXml(body).localName))).toEqual(
      new Set([
        'ComposeVAppParams',
        'RecomposeVAppParams',
        'NetworkConfigSection',
        'UndeployVAppParams',
        'Vm',
        'CreateSnapshotParams',
        'DiskCreateParams',
        'DiskAttachOrDetachParams',
        'Disk',
        'ProductSectionList',
        'VirtualHardwareSection',
      ]),
    );
  });
});

describeWithSpecs('the recorded answers of real servers', () => {
  test('a stopped vApp with a snapshot', () => {
    expect(toObservation(sample('vapp-powered-off-with-snapshot'))).toMatchObject({
      others: [{ name: 'spec2-vapp', platformId: 'urn:vcloud:vapp:0e8b6b49-f42f-43c0-9c15-368d01c222c9' }],
      platformExpiresAt: '2018-06-07T12:54:52.870Z',
      machines: [
        {
          name: 'spec2-vm1',
          power: 'off',
          cpus: 1,
          memoryMb: 256,
          addresses: ['192.168.2.100'],
          disks: [{ boot: true, sizeGb: 16, independent: false }],
          snapshots: [{ platformId: expect.stringMatching(/\/snapshot\/\d+$/) }],
        },
      ],
    });
  });

  test('a running vApp', () => {
    const { machines, adapterState } = toObservation(sample('vapp-powered-on'));

    expect(adapterState.deployed).toBe(true);
    expect(machines).toMatchObject([
      { platformId: 'urn:vcloud:vm:84faa107-c0b9-4a21-adc5-b17e0c5355a2', power: 'on', snapshots: [] },
    ]);
  });

  test('a new vApp is followed by the task inside it, and is busy', () => {
    const vApp = sample('vapp-just-created');

    expect(handleOf(vApp)).toBe('urn:vcloud:task:b034df55-fe81-4798-bc81-1f0fd0ead450');
    expect(() => checkNotBusy(vApp)).toThrow('creating the vApp on soapUI-test, by labmanapi');
  });

  test('a failed task gives its own words', () => {
    expect(progressOf('vcd', sample('task-error'))).toMatchObject({
      state: 'failed',
      error: { code: 'platform-failed', detail: expect.stringContaining('VMware Tools is not running') },
    });
  });

  test('a template and a VDC give what a recipe needs', () => {
    expect(customizationOf(one(sample('vapp-template'), 'Children/Vm'))).toMatchObject({
      Enabled: 'false',
      AdminPasswordAuto: 'true',
    });
    expect(networksOf(sample('vdc')).map(({ name }) => name)).toContain('ManageIQ Development network');
  });

  test('a 403 is gone only for what the VDC does not list', async () => {
    const send = async ({ path }) =>
      path.includes('/vdc/')
        ? { status: 200, body: recorded('vdc') }
        : { status: 403, body: recorded('error-403') };
    const api = new VcdApi({ send, endpoint: { name: 'vcd' } }, { current: async () => ({}) });
    api.currentSession = async () => ({
      user: { name: 'admin' },
      roles: ['Organization Administrator'],
      roleRefs: [],
    });
    const read = (uuid) =>
      readUnlessGone(api, { adapterState: { vdcId: 'urn:vcloud:vdc:1' } }, `urn:vcloud:vapp:${uuid}`);

    expect(await read(crypto.randomUUID())).toBeUndefined();
    await expect(read('0e8b6b49-f42f-43c0-9c15-368d01c222c9')).rejects.toThrow('Restore its rights');
  });
});
