// Custom properties, late addresses, refusals in full, and accounts that see only their own.
import { writeFileSync } from 'node:fs';
import { actions, offerOf } from '../../functions/platforms/vra7/actions.ts';
import { accounts, catalog, groups } from '../../simulator/vra7/seed.ts';
import { directTransport } from '../support/loopback.ts';
import { startTenure } from '../support/tenure.ts';
import { fromItem, vra7As } from '../support/vra7.ts';

const withSwitches = (vra7 = {}) => startTenure({ settings: { vra7, taskMs: 500 } });
const withProperties = (properties, item = 'Linux Server', name = 'Server', inputs = undefined) =>
  fromItem(item, inputs, { machines: [{ name, properties }] });
const plan = async ({ api }, spec) => (await api.put('/v1/deployments/lab?dryRun=true', spec)).body;

describe('custom properties', () => {
  const given = { Hostname: 'db-primary', 'VirtualMachine.Disk1.Size': '50', 'Join.Key': 'correct-horse' };

  test('those that the request template lacks reach the machine, and cannot change afterwards', async () => {
    const tenure = await withSwitches();

    const { machines } = await tenure.provision(withProperties(given));

    expect(machines).toMatchObject([{ name: 'db-primary', disks: [{ boot: true }, { sizeGb: 50 }] }]);
    expect((await plan(tenure, withProperties(given))).changes).toEqual([]);
    expect((await plan(tenure, withProperties({ ...given, Hostname: 'other' }))).errors).toMatchObject([
      { path: 'machines[0].properties' },
    ]);
  });

  test('their values are in no plan, message or export', async () => {
    const tenure = await withSwitches({ keepsFailedDeployments: true });
    await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'The key correct-horse is wrong.' }] });

    const { changes } = await plan(tenure, withProperties(given));
    const { error } = await tenure.finish(await tenure.submit('/deployments', withProperties(given)));
    const exported = (await tenure.api.get('/v1/deployments/lab/spec')).body;

    expect(error.detail).toContain('The key (secret) is wrong.');
    expect(JSON.stringify([changes, exported, tenure.published])).not.toContain('correct-horse');
  });

  test.each([
    ['a setting of the component', withProperties({ cpu: '4' }), 'catalog.inputs'],
    [
      'the wrong case of one that is defined',
      withProperties({ hostname: 'a' }, 'Web Farm', 'Web'),
      '"Hostname"',
    ],
    [
      'one that is an input too',
      withProperties({ Hostname: 'a' }, 'Web Farm', 'Web', { Web: { Hostname: 'b' } }),
      'twice',
    ],
    [
      'an unknown input',
      fromItem('Linux Server', { Server: { 'Backup.Tier': 'gold' } }),
      'properties, under machines',
    ],
  ])('%s is refused before anything is made', async (_, spec, words) => {
    const tenure = await withSwitches();

    expect(await plan(tenure, spec)).toMatchObject({
      code: 'invalid-input',
      detail: expect.stringContaining(words),
    });
  });
});

test('a business group and a catalog item are found by their ids', async () => {
  const tenure = await withSwitches();

  const { machines } = await tenure.provision(
    fromItem(catalog.at(-1).id, undefined, { placement: groups[0].id }),
  );

  expect(machines).toMatchObject([{ component: 'Web' }]);
});

test('of two actions that have only the name of the one that is meant, neither is taken', () => {
  const offers = ['a', 'b'].map((id) => ({ id, name: 'Power Off', bindingId: `site.${id}`, address: id }));

  expect([offerOf(actions.powerOff, offers), offerOf(actions.powerOff, offers.slice(1))?.id]).toEqual([
    undefined,
    'b',
  ]);
});

test('a refusal has the field and the reason that follow the generic first error', async () => {
  const tenure = await withSwitches();

  const { error } = await tenure.finish(
    await tenure.submit('/deployments', fromItem('Linux Server', { Server: { cpu: 99 } })),
  );

  expect(error.detail).toMatch(/cpu: .*16/);
});

test('an address that comes after the request is looked for until it is there, and then no more', async () => {
  const tenure = await withSwitches({ addressLagMs: 5 * 60_000 });
  const minutesOn = async (minutes) => {
    for (let minute = 0; minute < minutes; minute++) await tenure.skip(1).then(() => tenure.tick());
    await tenure.idle();
    return (await tenure.sim.requests('GET', '/consumer/resourceViews')).length;
  };
  expect((await tenure.provision(fromItem('Linux Server'))).machines[0].addresses).toEqual([]);

  const looks = await minutesOn(12);

  expect((await tenure.deployment('lab')).machines[0].addresses).toHaveLength(1);
  expect(await minutesOn(15)).toBeLessThanOrEqual(looks + 1);
});

describe('a deployment that the account is not shown any more', () => {
  const owner = { type: 'entityRef', classId: 'principal', id: accounts.colleague.username };

  test('to a plain member, one that was given away is not taken for deleted', async () => {
    const tenure = await withSwitches({ role: 'CSP_CONSUMER' });
    await tenure.provision(fromItem('Linux Server'));
    await tenure.act('lab', { action: 'run', name: 'Change Owner', inputs: { 'provider-NewOwner': owner } });

    const { error } = await tenure.act('lab', { action: 'destroy' });

    expect(error).toMatchObject({
      detail: expect.stringContaining('given to someone else'),
      remedy: { kind: 'set-endpoint' },
    });
    expect((await tenure.deployment('lab')).status).not.toBe('missing');
  });

  test('a plain member that logs in as DOMAIN\\user does not take its own machines for other people’s', async () => {
    const transportFor = (endpoint) => (request) =>
      directTransport(endpoint)({
        ...request,
        body: request.body?.replace('ACME\\\\tenure', accounts.tenure.username),
      });
    const tenure = await startTenure({ settings: { vra7: { role: 'CSP_CONSUMER' } }, transportFor });
    const credentials = { ...accounts.tenure, username: 'ACME\\tenure' };
    writeFileSync(tenure.sim.config.endpoints.vra7.credentials.file, JSON.stringify(credentials));
    await tenure.provision({ ...fromItem('Linux Server'), name: 'other' });
    await tenure.provision(fromItem('Linux Server'));
    await tenure.act('lab', { action: 'run', name: 'Change Owner', inputs: { 'provider-NewOwner': owner } });

    expect((await tenure.act('lab', { action: 'destroy' })).error.detail).toContain('given to someone else');
  });

  test('a plain member’s own destroy proves that it is gone', async () => {
    const tenure = await withSwitches({ role: 'CSP_CONSUMER' });
    await tenure.provision(fromItem('Linux Server'));

    await tenure.succeed('lab', { action: 'destroy' });

    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('an administrator decides that one which someone else deleted is gone', async () => {
    const tenure = await withSwitches({ role: 'CSP_CONSUMER' });
    await tenure.sim.outside((await tenure.provision(fromItem('Linux Server'))).platformId, 'delete');
    expect((await tenure.act('lab', { action: 'destroy' })).status).toBe('failed');

    await tenure.api.patch('/v1/deployments/lab', { endpoint: 'vra7' });

    await tenure.succeed('lab', { action: 'destroy' });
  });

  test('an account that is shown a colleague’s deployment needs no proof of its role', async () => {
    const tenure = await withSwitches({ showsRoles: false });
    await (await vra7As(tenure.sim)).deploy('Linux Server');
    await tenure.sim.outside((await tenure.provision(fromItem('Linux Server'))).platformId, 'delete');

    await tenure.succeed('lab', { action: 'destroy' });
  });
});
