// What a new machine's operating system is told.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';
import { vApp, vcdMachine } from '../support/tenure.ts';
import { inProduction, onlyMachine, refusalOf, startWith } from './support.ts';

const PASSWORD = 'Tr0ub4dor<&>"3';
const CLOUD_CONFIG = '#cloud-config\nruncmd:\n  - echo "<é & ü>"\n';
const [imported, cloudImage] = ['Linux/imported', 'Linux/cloud-image'];

async function guestOf(machine) {
  const tenure = await startWith();
  await tenure.provision(inProduction([{ name: 'a', ...machine }]));
  return (await onlyMachine(tenure)).guest;
}

describe('a template with customization off', () => {
  test.each([
    [{}, { addresses: ['10.30.0.2'], hostname: 'a' }],
    [{ networks: [{ name: 'lan', address: '10.30.9.9' }] }, { addresses: ['10.30.9.9'], hostname: 'a' }],
    [
      { networks: ['office'], hostname: 'www' },
      { addresses: [], hostname: 'www' },
    ],
    [{ networks: [{ name: 'lan', addressing: 'dhcp' }] }, { addresses: [] }],
    [
      { networks: [{ name: 'lan', address: '10.30.9.9' }], customization: { enabled: false } },
      { addresses: [] },
    ],
  ])('with %j, the guest gets %j and no new password', async (machine, guest) => {
    expect(await guestOf({ image: imported, ...machine })).toEqual({ ...guest, properties: {} });
  });

  test.each([
    [{ adminPassword: PASSWORD }, { password: PASSWORD }],
    [{ generatePassword: true }, { password: expect.stringMatching(/^generated/) }],
    [
      { domain: { name: 'corp.example', username: 'joiner', password: PASSWORD } },
      { domain: 'corp.example' },
    ],
    [{ domain: 'organization' }, { domain: 'acme.example' }],
  ])('the guest gets what customization asks for (%#)', async (customization, guest) => {
    expect(await guestOf({ image: imported, networks: ['office'], customization })).toMatchObject(guest);
  });
});

test('DHCP can be used on a network that has a pool', async () => {
  const tenure = await startWith({ dhcpLagMs: 0 });
  const dhcp = { name: 'a', networks: [{ name: 'dmz', addressing: 'dhcp' }] };

  const { machines } = await tenure.provision(vApp([dhcp], { waitFor: 'address' }));

  expect(machines[0].addresses).toEqual(['10.40.0.29']);
});

test.each(['Linux/ubuntu', cloudImage])(
  'cloud-init on %s gets its data, and no script is run',
  async (image) => {
    const { cloudInit, script } = await guestOf({ image, userData: CLOUD_CONFIG });

    expect({ cloudInit, script }).toEqual({ cloudInit: CLOUD_CONFIG });
  },
);

test('properties reach the guest as they were written, and the template’s others stay', async () => {
  const given = { 'public-keys': 'ssh-ed25519 AAAA a\r\n\tssh-rsa "<&>" b\n', 'net.mtu.eth1': '9000' };

  const { properties } = await guestOf({ image: cloudImage, properties: given });

  expect(properties).toEqual({ ...given, 'instance-id': 'id-ovf', 'vm.vmname': 'cloud-image' });
});

test('machines that are added later, by an action or a file, are set up before they start', async () => {
  const tenure = await startWith();
  const machine = (name) => vcdMachine(name, { properties: { role: name }, userData: CLOUD_CONFIG });
  await tenure.provision(vApp([machine('a')]));

  await tenure.succeed('lab', { action: 'add-machines', machines: [machine('b')] });
  const applying = await tenure.api.put('/v1/deployments/lab', vApp(['a', 'b', 'c'].map(machine)));
  await tenure.finish(applying.body);

  expect((await tenure.sim.inventory('machine')).map(({ guest }) => guest)).toMatchObject(
    ['a', 'b', 'c'].map((role) => ({ properties: { role }, cloudInit: CLOUD_CONFIG })),
  );
});

test('a machine whose data vCD dropped is not started, and a retry sets it up', async () => {
  const tenure = await startWith({ keepsExtraConfig: false });
  const spec = vApp([{ name: 'a', userData: CLOUD_CONFIG }]);

  const failed = await tenure.finish(await tenure.submit('/deployments', spec));
  expect(failed.error.detail).toContain('does not show the cloud-init data of a');
  expect((await onlyMachine(tenure)).power).toBe('off');
  await tenure.sim.set({ vcd: { keepsExtraConfig: true } });

  expect((await tenure.retry(failed)).error).toBeNull();
  expect((await onlyMachine(tenure)).guest.cloudInit).toBe(CLOUD_CONFIG);
});

test('passwords and properties show nowhere, even when vCD quotes them', async () => {
  const secrets = ['admin-secret-1', 'join-secret-2', 'property-secret-3', 'key-material-4'];
  const [adminPassword, password, property, key] = secrets;
  const tenure = await startWith();
  await tenure.sim.set({
    taskFaults: [{ kind: 'vappUpdateVm', do: 'fail', message: `Bad ${secrets.join(' ')}` }],
  });
  const customization = { adminPassword, domain: { name: 'corp', username: 'joiner', password } };
  const properties = { password: property, 'public-keys': key };
  const spec = vApp([{ name: 'a', image: cloudImage, customization, properties }]);

  const plan = await tenure.api.post('/v1/deployments?dryRun=true', spec);
  const failed = await tenure.finish(await tenure.submit('/deployments', spec));
  expect((await tenure.retry(failed)).error).toBeNull();
  const changed = await tenure.api.put(
    '/v1/deployments/lab',
    vApp([{ ...spec.machines[0], properties: {} }]),
  );
  const reads = ['', '/spec', '/operations', '/events'].map((end) =>
    tenure.api.get(`/v1/deployments/lab${end}`),
  );
  const answers = [plan, ...(await Promise.all(reads))];

  expect(failed.error.detail).toContain('Bad (secret)');
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200]);
  const shown = JSON.stringify([
    answers,
    changed,
    failed,
    tenure.log,
    tenure.published,
    [...tenure.service.table.items.values()],
  ]);
  expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
});

test('the recording of a survey holds nothing that a guest was given', async () => {
  const tenure = await startWith();
  const given = { userData: CLOUD_CONFIG, customization: { adminPassword: 'planted-1' } };
  const withProperties = { name: 'b', image: cloudImage, properties: { 'public-keys': 'planted-2' } };
  await tenure.provision(
    vApp([
      { name: 'a', ...given },
      { ...withProperties, ...given },
    ]),
  );
  await tenure.skip(1);
  const record = path.join(temporaryFolder(), 'survey.har');

  await tenureCommand(tenure, ['doctor', 'vcd', '--survey', '--record', record]);

  const text = readFileSync(record, 'utf8');
  expect(text).toContain('guestinfo.userdata');
  expect(['planted', btoa('#cloud-confi')].filter((word) => text.includes(word))).toEqual([]);
});

test('what a guest could not be given is refused with its field', async () => {
  const tenure = await startWith();
  const off = { enabled: false };
  for (const [machine, words] of [
    [
      { image: cloudImage, properties: { 'public-key': 'x' } },
      /properties.*public-key.*Did you mean "public-keys"/,
    ],
    [{ image: cloudImage, properties: { mtu: '1' } }, /"net.mtu.eth0", "net.mtu.eth1"/],
    [{ image: cloudImage, properties: { vmname: 'x' } }, /does not let vm.vmname be set/],
    [
      { image: cloudImage, properties: { 'user-data': 'x' }, userData: CLOUD_CONFIG },
      /userData: .*user-data/,
    ],
    [{ properties: { a: '\u0001' } }, /properties.a: .*control character/],
    [{ customization: off }, /networks\[0\]: .*pool/],
    [{ customization: off, networks: [], hostname: 'www' }, /hostname: .*customization/],
    [{ customization: off, networks: [], userData: 'echo' }, /userData: .*customization/],
    [{ customization: { ...off, adminPassword: 'x' }, networks: [] }, /customization.adminPassword: /],
    [{ customization: { mustChangePassword: true } }, /mustChangePassword: .*adminPassword/],
    [{ networks: [{ name: 'office', addressing: 'pool' }] }, /addressing: office has no pool/],
    [{ networks: [{ name: 'lan', address: '10.30.0.9', addressing: 'dhcp' }] }, /addressing: Give either/],
    [{ constraints: ['env:prod'] }, /machines\[0\].constraints: vCD has no such setting/],
  ])
    expect(await refusalOf(tenure, machine)).toMatch(words);
});

test.each([{ constraints: ['tier:gold'] }, { properties: { a: 'b' } }])(
  'a disk with %j is refused, however it is asked for',
  async (settings) => {
    const tenure = await startWith();
    const [disk, words] = [
      { name: 'logs', sizeGb: 1, ...settings },
      `${Object.keys(settings)}: A disk on vcd has no such setting`,
    ];
    expect(await refusalOf(tenure, { disks: [disk] })).toContain(`machines[0].disks[0].${words}`);
    await tenure.provision(vApp(['a']));

    const applying = await tenure.api.put('/v1/deployments/lab', vApp([{ name: 'a', disks: [disk] }]));

    expect(applying.body.detail).toContain(words);
    expect((await tenure.refusal('lab', { action: 'add-disk', ...disk })).detail).toContain(words);
  },
);
