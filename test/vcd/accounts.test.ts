// The provider, and accounts that see only what they own.
import { writeFileSync } from 'node:fs';
import { configure, loggingInWith, settingsOf } from '../endpoints/support.ts';
import { directTransport } from '../support/loopback.ts';
import { vApp } from '../support/tenure.ts';
import { imported, resource, saved, stateOf, unmanaged } from '../import/support.ts';
import { readImportFile } from '../../files/import.ts';
import { refusalOf, startWith } from './support.ts';

const password = { username: 'administrator', password: 'provider-password' };
const kept = { name: 'data', sizeGb: 5, keep: true };
const outcomes = ({ receipt }) => Object.fromEntries(receipt.map(({ name, outcome }) => [name, outcome]));

async function asProvider(credentials, switches = {}) {
  const tenure = await startWith(switches, { byEndpoint: { vcd: { org: 'System' } } });
  writeFileSync(tenure.sim.config.endpoints.vcd.credentials.file, JSON.stringify(credentials));
  return tenure;
}

test.each([password, { apiToken: 'simulated-provider-token' }])(
  'the provider takes a vApp through its life with %o, also when answers are lost',
  async (credentials) => {
    const tenure = await asProvider(credentials);
    const losing = ['composeVApp', '/disk', 'powerOn'].map((path) => ({
      method: 'POST',
      path,
      do: 'lose-reply',
    }));
    await tenure.sim.set({ faults: losing });

    const { platformId } = await unmanaged(tenure, vApp([{ name: 'a', disks: [kept] }]));
    expect((await tenure.api.get('/v1/endpoints/vcd/unmanaged')).body.items).toMatchObject([{ platformId }]);
    await imported(tenure, { endpoint: 'vcd', platformId, name: 'moved' });

    expect((await tenure.sim.inventory()).map(({ kind }) => kind)).toEqual([
      'deployment',
      'machine',
      'disk',
      'disk',
    ]);
  },
);

test('the provider names a VDC with its organization, and gets no other tenant’s template by name', async () => {
  const tenure = await asProvider(password, { otherTenant: true });

  expect((await tenure.api.post('/v1/deployments', vApp(['a']))).body.detail).toContain('More than one VDC');
  expect(await refusalOf(tenure, { image: 'Linux/payroll' })).toContain('There is no template');
  await tenure.provision(vApp(['a'], { placement: 'acme/Sandbox' }));
});

test('the provider is told whose a vApp is, where two organizations have a VDC of one name', async () => {
  const tenure = await asProvider(password, { otherTenant: true });
  const { platformId } = await unmanaged(tenure, vApp(['a'], { placement: 'acme/Sandbox' }));
  await unmanaged(tenure, vApp(['a'], { name: 'live', placement: 'Production' }));
  const listedIn = async (placement) =>
    (await tenure.api.get(`/v1/endpoints/vcd/unmanaged?placement=${placement}`)).body.items;

  expect(await listedIn('acme/Sandbox')).toMatchObject([{ platformId, placement: 'acme/Sandbox' }]);
  expect(await listedIn('Sandbox')).toMatchObject([{ platformId, placement: 'acme/Sandbox' }]);
  expect(await listedIn('globex/Sandbox')).toEqual([]);
  expect(await listedIn('acme/Production')).toMatchObject([{ name: 'live' }]);
  await imported(tenure, { endpoint: 'vcd', platformId, name: 'moved' });
  expect((await tenure.deployment('moved')).placement).toBe('acme/Sandbox');
});

test('a vApp has one owner, whether its tenant or the provider sees it', async () => {
  const tenure = await startWith();
  const { platformId } = await tenure.provision(vApp(['a']));
  const tenant = settingsOf(tenure, 'vcd');
  await configure(tenure, tenant, loggingInWith({ ...tenant, name: 'provider', org: 'System' }, password));

  const { body } = await tenure.api.post('/v1/imports', { endpoint: 'provider', platformId, name: 'again' });

  expect(body.detail).toMatch(/\blab\b/);
  expect((await tenure.deployment('again')).code).toBe('not-found');
});

describe('an account that is no administrator', () => {
  test('deletes a vApp and its disk, and knows that they are gone', async () => {
    const tenure = await startWith({ orgAdministrator: false });
    await tenure.provision(vApp([{ name: 'a', disks: [kept] }]));
    await tenure.sim.set({ faults: [{ method: 'DELETE', path: '/vApp/', do: 'lose-reply' }] });

    expect(outcomes(await tenure.succeed('lab', { action: 'destroy' }))).toMatchObject({ lab: 'deleted' });
    const [{ id }] = await tenure.keptDisks();
    const deletion = await tenure.finish((await tenure.api.delete(`/v1/disks/${id}`)).body);

    expect([deletion.error, await tenure.sim.inventory()]).toEqual([null, []]);
  });

  test('does not take a vApp that was given away for deleted', async () => {
    const tenure = await startWith({ orgAdministrator: false });
    await tenure.sim.outside((await tenure.provision(vApp(['a']))).platformId, 'give-away');

    const { error } = await tenure.act('lab', { action: 'destroy' });

    expect(error).toMatchObject({
      detail: expect.stringContaining('cannot tell'),
      remedy: { kind: 'set-endpoint' },
    });
    expect((await tenure.deployment('lab')).status).not.toMatch(/missing|destroyed/);
  });

  test('takes an administrator’s word that one is gone, for good', async () => {
    const tenure = await startWith({ orgAdministrator: false });
    await tenure.sim.outside((await tenure.provision(vApp(['a']))).platformId, 'delete');

    await tenure.api.patch('/v1/deployments/lab', { endpoint: 'vcd' });
    await tenure.succeed('lab', { action: 'refresh' });

    expect((await tenure.deployment('lab')).status).toBe('missing');
    expect(outcomes(await tenure.succeed('lab', { action: 'destroy' }))).toMatchObject({
      lab: 'already-gone',
    });
  });
});

test('an administrator is known by its rights, whatever its role is called', async () => {
  const tenure = await startWith({ administratorRole: 'Tenant Owner' });
  await tenure.sim.outside((await tenure.provision(vApp(['a']))).platformId, 'delete');

  await tenure.succeed('lab', { action: 'refresh' });

  expect((await tenure.deployment('lab')).status).toBe('missing');
});

test.each([
  [403, 'composeVApp'],
  [502, '/api/query'],
  [403, '/sessions'],
  [403, '/api/versions'],
])('a gateway’s %i to %s is shown with its reason', async (status, path) => {
  const body = '<html><head><title>Request Rejected</title></head><body>Support ID: 42</body></html>';
  const transportFor = (endpoint) => (request) =>
    request.url.includes(path)
      ? Promise.resolve({ status, headers: {}, body })
      : directTransport(endpoint)(request);
  const tenure = await startWith({}, { transportFor });

  const answer = await tenure.api.post('/v1/deployments', vApp(['a']));

  const { detail } = answer.status === 202 ? (await tenure.finish(answer.body)).error : answer.body;
  expect(detail).toContain('Request Rejected. Support ID: 42');
});

test('the state of an old provider, whose ids are names, and a cloned vApp both lead to the vApp', async () => {
  const tenure = await startWith();
  const { platformId, machines } = await unmanaged(tenure, vApp(['a']));
  const old = resource('vcd_vapp_vm', 'a', 'a');
  const href = `https://vcd.example.com/api/vApp/vm-${machines[0].platformId.split(':').at(-1)}`;
  Object.assign(old.instances[0].attributes, { href });

  const { wishes } = readImportFile(saved(stateOf(old, resource('vcd_cloned_vapp', 'copy', platformId))));

  expect(wishes).toHaveLength(2);
  for (const wish of wishes) {
    const found = await tenure.api.get(
      `/v1/endpoints/vcd/whereabouts?platformId=${encodeURIComponent(wish.platformId)}`,
    );
    expect(found.body).toMatchObject({ platformId });
  }
});
