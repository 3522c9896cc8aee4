// A lease deletes only on a fresh read, and only after its notice.
import { platforms, startQuickly } from '../support/platforms.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { builtFrom, linuxServer } from '../support/tenure.ts';
import { eventsOf, goTo, jan, officeHours, powerOf, receiver } from '../support/timekeeping.ts';

const start = (config) => startQuickly({}, { config });

test.each(platforms)(
  'on $name a machine that is started just before its grace ends is not deleted',
  async ({ spec }) => {
    const tenure = await start({ refreshEvery: '1d', lease: { grace: '2h' } });
    const { machines } = await tenure.provision(spec(1, [], { lease: '1h' }));
    await goTo(tenure, jan('07 10:05'));
    await goTo(tenure, jan('07 11:50'));
    await tenure.sim.outside(machines[0].platformId, 'power-on');

    for (const time of ['07 12:10', '07 12:15', '07 14:10']) await goTo(tenure, jan(time));
    expect(await powerOf(tenure)).toBe('off');
    await goTo(tenure, jan('07 14:30'));
    expect(await powerOf(tenure)).toBe('');
  },
);

test.each([
  ['power-on', {}, 1],
  ['add-machine', { name: 'theirs' }, 2],
])(
  'a lease’s destroy that waits for a busy platform stops for a colleague’s %s',
  async (act, fields, left) => {
    const tenure = await start({ lease: { grace: '2h' } });
    const { machines } = await tenure.provision(linuxServer('shop', { lease: '1h' }));
    await goTo(tenure, jan('07 10:05'));
    await tenure.sim.outside(machines[0].platformId, 'busy', { ms: 132 * 60_000 });
    tenure.clock.jumpTo(Date.parse(jan('07 12:10')));
    await tenure.tick();
    await tenure.until(async () => (await tenure.deployment()).status === 'destroying');
    await tenure.idle();

    await tenure.sim.outside(machines[0].platformId, act, fields);
    await goTo(tenure, jan('07 12:30'));

    expect(await tenure.sim.inventory('machine')).toHaveLength(left);
    expect((await tenure.deployment()).status).toBe('expired');
  },
);

test.each([
  ['3d', '12 09:55', '12 10:05'],
  ['2h', '11 11:55', '11 12:05'],
])(
  'after an outage, a destroy with a grace of %s is announced once more and waits',
  async (grace, before, after) => {
    const tenure = await start({ lease: { grace } });
    await tenure.provision(linuxServer('shop', { lease: '1h' }));
    await goTo(tenure, jan('07 10:05'));

    await goTo(tenure, jan('11 10:00'), { wasDown: true });
    await goTo(tenure, jan(before), { wasDown: true });
    expect([await powerOf(tenure), eventsOf(tenure, 'lease.expired').length]).toEqual(['off', 2]);

    await goTo(tenure, jan(after));
    expect(await powerOf(tenure)).toBe('');
  },
);

test('an outage does not put off a destroy that is more than a day away', async () => {
  const tenure = await start({ lease: { grace: '3d' } });
  await tenure.provision(linuxServer('shop', { lease: '1h' }));
  await goTo(tenure, jan('07 10:05'));

  await goTo(tenure, jan('08 10:00'), { wasDown: true });
  await goTo(tenure, jan('10 10:10'));

  expect([await powerOf(tenure), eventsOf(tenure, 'lease.expired').length]).toEqual(['', 1]);
});

describe('a lease that nobody asked for', () => {
  const lease = { default: '1d', grace: '1d' };

  test('stops the machines, and is not destroyed until a channel has its notice', async () => {
    const tenure = await startQuickly({}, { config: { lease } });
    await tenure.provision();
    for (const day of ['08', '20']) await goTo(tenure, jan(`${day} 10:00`));
    expect([await powerOf(tenure), (await tenure.deployment()).lease.heldBecause]).toEqual([
      'off',
      expect.stringContaining('no channel is configured'),
    ]);

    tenure.options.config.notify = [{ webhook: (await receiver()).url }];
    await tenure.restart();
    for (const time of ['20 12:00', '21 11:55']) await goTo(tenure, jan(time));
    expect(await powerOf(tenure)).toBe('off');
    await goTo(tenure, jan('21 12:05'));
    expect(await powerOf(tenure)).toBe('');
  });

  test('runs out where the bus is configured as a channel', async () => {
    const tenure = await start({ lease, notifyByBus: true });
    await tenure.provision();

    for (const day of ['08', '10']) await goTo(tenure, jan(`${day} 10:00`));

    expect(await powerOf(tenure)).toBe('');
  });

  test('is in the plan, with all else that a create sets', async () => {
    const tenure = await start({ lease });
    await tenure.api.put('/v1/schedules/office', officeHours);
    const spec = builtFrom([{ name: 'a', networks: ['lan'] }], {
      protected: true,
      tags: { env: 'dev' },
      schedule: 'office',
    });

    const { changes, planId } = (await tenure.api.put('/v1/deployments/lab?dryRun=true', spec)).body;

    expect(Object.fromEntries(changes.map(({ field, to }) => [field, to]))).toMatchObject({
      lease: '1d',
      'lease.grace': '1d',
      protected: true,
      tags: { env: 'dev' },
      schedule: 'office',
      placement: 'Sandbox',
      networks: ['lan'],
    });
    await tenure.skip(5);
    expect((await tenure.api.put(`/v1/deployments/lab?planId=${planId}`, spec)).status).toBe(202);
  });
});

test.each([
  ['never', 'lease', null],
  [{ term: '1d', grace: '3650d' }, 'lease.grace', '3650d'],
])('the lease %j is refused to an operator, and given to an administrator', async (lease, path, grace) => {
  const { tenure, people } = await startCompany({ config: { lease: { default: '1d', maxTotal: '90d' } } });

  expect((await people.operator.post('/v1/deployments', webShop({ lease }))).body.errors).toMatchObject([
    { path },
  ]);
  expect((await tenure.provision(webShop({ lease }))).lease.grace).toBe(grace);
});

test.each(platforms.filter(({ lacks }) => lacks?.includes('detachable disks')))(
  'on $name a disk that someone else added holds a lease’s destroy, by name',
  async ({ spec }) => {
    const tenure = await start({ refreshEvery: '1d', lease: { grace: '1h' } });
    const { machines } = await tenure.provision(spec(1, [], { lease: '1h' }));
    await goTo(tenure, jan('07 10:05'));
    await tenure.sim.outside(machines[0].platformId, 'attach-disk', { name: 'theirs', sizeGb: 7 });

    for (const time of ['07 11:10', '07 11:15']) await goTo(tenure, jan(time));

    const {
      lease,
      machines: [{ disks }],
    } = await tenure.deployment('lab');
    expect(lease.heldBecause).toContain(`"${disks.at(-1).name}", which Tenure did not make`);
    expect(await powerOf(tenure)).toBe('off');
  },
);

test.each(['vra8', 'vra7'])(
  'on %s a colleague’s machine that appears during a run holds the destroy',
  async (endpoint) => {
    const tenure = await startQuickly({ taskMs: 600_000 });
    const { machines } = await tenure.provision(
      linuxServer('lab', { endpoint, lease: { term: '1d', grace: '1d' } }),
    );
    await goTo(tenure, jan('07 12:00'));
    const run = await tenure.ask('lab', { action: 'run', name: 'Reboot' });
    await tenure.skip(2);

    await tenure.sim.outside(machines[0].platformId, 'add-machine', { name: 'theirs' });
    await tenure.finish(run);
    for (const time of ['08 10:00', '10 10:00']) await goTo(tenure, jan(time));

    expect(await tenure.sim.inventory('machine')).toHaveLength(2);
  },
);

test('an expired deployment that was only observed for a while is announced again, with its whole grace', async () => {
  const tenure = await start({ lease: { grace: '3d' } });
  await tenure.provision(linuxServer('shop', { lease: '1h' }));
  await goTo(tenure, jan('07 10:05'));
  await tenure.api.patch('/v1/deployments/shop', { management: 'observe' });
  await goTo(tenure, jan('20 10:00'));

  await tenure.api.patch('/v1/deployments/shop', { management: 'full' });
  for (const time of ['20 10:05', '23 10:00']) await goTo(tenure, jan(time));
  expect([await powerOf(tenure), eventsOf(tenure, 'lease.expired').length]).toEqual(['off', 2]);

  await goTo(tenure, jan('23 10:15'));
  expect(await powerOf(tenure)).toBe('');
});

test('an extension by a length cannot pass the last date allowed', async () => {
  const tenure = await start();
  await tenure.provision(linuxServer('shop', { lease: '1d' }));
  await tenure.succeed('shop', { action: 'extend-lease', until: '2199-12-31' });

  expect((await tenure.refusal('shop', { action: 'extend-lease', by: '3650d' })).errors).toMatchObject([
    { path: 'by' },
  ]);
});

test('a lease’s destroy goes on to the duplicate that a lost answer made', async () => {
  const tenure = await startQuickly({
    vra7: { searchLagMs: 300_000 },
    faults: [{ method: 'POST', path: '/request', do: 'lose-reply' }],
  });
  await tenure.provision(linuxServer('lab', { endpoint: 'vra7', lease: { term: '1d', grace: '1d' } }));
  await goTo(tenure, jan('07 11:00'));
  expect(await powerOf(tenure)).toBe('on on');

  for (const time of ['08 10:00', '09 11:00']) await goTo(tenure, jan(time));

  expect([await powerOf(tenure), (await tenure.deployment('lab')).status]).toEqual(['', 'destroyed']);
});

test('a provision that the platform’s approver rejected has no lease to run out', async () => {
  const tenure = await startQuickly({ vra8: { approvals: ['Create'] } });
  const provision = await tenure.submit('/deployments', linuxServer('lab', { lease: '1d' }));
  const { platformRequestIds } = await tenure.reach(
    provision,
    ({ status }) => status === 'awaiting-approval',
  );
  await tenure.sim.outside(platformRequestIds[0], 'reject');
  await tenure.finish(provision);

  await goTo(tenure, jan('10 10:00'));

  expect(await tenure.deployment('lab')).toMatchObject({ status: 'rejected', lease: { expiresAt: null } });
  expect(eventsOf(tenure, 'lease.expired')).toEqual([]);
});
