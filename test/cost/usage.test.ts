import { platforms } from '../support/platforms.ts';
import { startCompany } from '../support/teams.ts';
import { builtFrom, linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { goTo, jan, officeHours } from '../support/timekeeping.ts';
import { about, diskGbOf, hoursOn, priced, rates, usageBy } from './support.ts';

const web = { name: 'web', cpus: 2, memoryMb: 4096 };
const withData = { ...web, disks: [{ name: 'data', sizeGb: 100, keep: true }] };

test('hours follow a resize, a stop, a destroy, a kept disk and a name that is used again', async () => {
  const tenure = await startTenure(priced);
  const disk = diskGbOf(await tenure.provision(vApp([withData])));
  await hoursOn(tenure, 10);
  expect(await usageBy(tenure)).toMatchObject([
    about({ key: 'lab', machineHours: 10, cpuHours: 20, memoryGbHours: 40, cost: 24 + disk / 10, saved: 0 }),
  ]);

  await tenure.succeed('lab', { action: 'resize', cpus: 4, allowRestart: true });
  await hoursOn(tenure, 10);
  await tenure.succeed('lab', { action: 'power-off' });
  await hoursOn(tenure, 10);
  await tenure.succeed('lab', { action: 'destroy' });
  await hoursOn(tenure, 10);
  const diskGbHours = 30 * disk + 10 * 100;
  expect(await usageBy(tenure)).toMatchObject([
    about({ machineHours: 20, cpuHours: 60, diskGbHours, saved: 0 }),
  ]);

  const [{ id }] = await tenure.keptDisks();
  await tenure.provision(vApp([{ ...web, disks: [{ name: 'data', id }] }]));
  await hoursOn(tenure, 10);
  await tenure.succeed('lab', { action: 'release' });
  const expected = [
    about({ key: 'lab', machineHours: 30, cpuHours: 80, diskGbHours: diskGbHours + 10 * disk }),
  ];
  await hoursOn(tenure, 40 * 24);
  expect(await usageBy(tenure)).toMatchObject(expected);
  expect(await tenure.service.table.query('readings', { limit: 10 })).toEqual([]);
});

test('any period is exact, across the end of a month and into what is still open', async () => {
  const tenure = await startTenure(priced);
  await tenure.provision(vApp([web]));
  await goTo(tenure, '2030-02-02T00:00:00Z');
  await tenure.succeed('lab', { action: 'resize', cpus: 4, allowRestart: true });
  await goTo(tenure, '2030-03-01T12:00:00Z');

  for (const [period, cpuHours] of [
    ['from=2030-01-31T23:30:00Z&to=2030-02-01T01:00:00Z', 3],
    ['from=2030-02-01&to=2030-02-03', 48 + 96],
    ['from=2030-02-28T23:00:00%2B01:00&to=2199-01-01', 14 * 4],
    ['to=2030-03-01', 48 + 27 * 96],
    ['', 12 * 4],
  ]) {
    const { body } = await tenure.api.get(`/v1/reports/usage?${period}`);
    expect({ period, ...body }).toMatchObject({
      period,
      since: expect.stringContaining('2030-01-07T09:0'),
      items: [about({ key: 'default', cpuHours })],
    });
  }
  expect(await usageBy(tenure, 'team', '&from=1970-01-01&to=2030-01-01')).toEqual([]);
  expect(await usageBy(tenure, 'team', '&from=2031-01-01')).toEqual([]);
  for (const [query, path] of [
    ['from=2030-02-02&to=2030-02-01', 'to'],
    ['by=colour', 'by'],
    ['from=yesterday', 'from'],
  ])
    expect((await tenure.api.get(`/v1/reports/usage?${query}`)).body).toMatchObject({ errors: [{ path }] });
});

test('hours stay with the team, the owner and the tag that had them, and people see only their teams', async () => {
  const { tenure } = await startCompany(priced);
  const { owner } = await tenure.provision(vApp([web], { team: 'web', tags: { env: 'dev' } }));
  await hoursOn(tenure, 10);
  await tenure.api.patch('/v1/deployments/lab', { team: 'data', owner: 'kim', tags: {} });
  await hoursOn(tenure, 5);

  const split = (first, second) => [
    about({ key: first, machineHours: 10 }),
    about({ key: second, machineHours: 5 }),
  ];
  expect(await usageBy(tenure, 'team')).toMatchObject(split('web', 'data'));
  expect(await usageBy(tenure, 'owner')).toMatchObject(split(owner, 'kim'));
  expect(await usageBy(tenure, 'tag:env')).toMatchObject(split('dev', null));
  const tokenFor = async (groups) =>
    (await tenure.api.post('/_local/tokens', { user: 'x', groups })).body.token;
  const viewer = { api: tenure.as(await tokenFor(['web-all'])) };
  expect(await usageBy(viewer)).toMatchObject([about({ key: 'lab', machineHours: 10 })]);
  expect(await usageBy(viewer, 'team', '&team=data')).toEqual([]);
  expect((await viewer.api.get('/v1/reports/waste')).body.items).toEqual([]);
  expect(await usageBy({ api: tenure.as(await tokenFor(['sales'])) })).toEqual([]);
});

test('past hours keep their price, the first rates price what came before, and currencies stay apart', async () => {
  const tenure = await startTenure({ settings: priced.settings });
  await tenure.provision(vApp([web]));
  async function deploy(given) {
    await hoursOn(tenure, 10);
    const { config } = tenure.options;
    const all = given && { memoryGbHour: 0, diskGbMonth: 0, ...given };
    tenure.options.config = {
      ...config,
      endpoints: config.endpoints.map((each) => ({ ...each, rates: all })),
    };
    await tenure.restart();
    await tenure.tick();
  }
  await deploy(undefined);
  expect(await usageBy(tenure)).toMatchObject([
    about({ cpuHours: 20, currency: null, cost: null, saved: null }),
  ]);

  await deploy({ currency: 'EUR', cpuHour: 1 });
  await deploy({ currency: 'EUR', cpuHour: 3 });
  await deploy({ currency: 'USD', cpuHour: 5 });
  await deploy(undefined);
  await hoursOn(tenure, 1);
  expect(await usageBy(tenure)).toMatchObject([
    about({ currency: 'EUR', cpuHours: 80, cost: 60 + 20 * 3 }),
    about({ currency: 'USD', cpuHours: 20, cost: 100 }),
    about({ currency: null, cpuHours: 2, cost: null }),
  ]);
});

test('a schedule saves the hours that it keeps machines off, until it is taken off', async () => {
  const tenure = await startTenure(priced);
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(vApp([web], { schedule: 'office' }));
  for (const time of ['07 18:00', '08 06:00', '08 18:00', '08 20:00']) await goTo(tenure, jan(time));
  await tenure.api.patch('/v1/deployments/lab', { schedule: null });
  await hoursOn(tenure, 10);

  expect(await usageBy(tenure)).toMatchObject([
    about({ machineHours: 21, savedMachineHours: 14, saved: 14 * 2.4 }),
  ]);
});

test('a machine that a person keeps off is no saving, although its schedule stopped it', async () => {
  const tenure = await startTenure(priced);
  await tenure.api.put('/v1/schedules/office', officeHours);
  for (const name of ['held', 'in-file', 'put-back'])
    await tenure.provision(vApp([web], { name, schedule: 'office' }));
  for (const time of ['07 18:00', '07 20:00']) await goTo(tenure, jan(time));

  await tenure.succeed('held', { action: 'power-off', holdUntil: jan('20 00:00') });
  await tenure.api.put('/v1/deployments/in-file', vApp([{ ...web, power: 'off' }], { name: 'in-file' }));
  for (const schedule of [null, 'office']) await tenure.api.patch('/v1/deployments/put-back', { schedule });
  await hoursOn(tenure, 8);

  expect(await usageBy(tenure)).toMatchObject(Array(3).fill(about({ savedMachineHours: 2 })));
});

test('the hours in which a pause holds the morning’s start are no saving', async () => {
  const tenure = await startTenure(priced);
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(vApp([web], { schedule: 'office' }));
  await goTo(tenure, jan('07 18:00'));
  await tenure.api.post('/v1/pause', {});
  for (const time of ['08 06:00', '08 12:00']) await goTo(tenure, jan(time));

  expect(await usageBy(tenure)).toMatchObject([about({ savedMachineHours: 12 })]);
});

test('an owner has one line, however their name was typed', async () => {
  const tenure = await startTenure(priced);
  await tenure.provision(vApp([web]));
  for (const owner of ['ann@example.com', 'Ann@Example.com']) {
    await tenure.api.patch('/v1/deployments/lab', { owner });
    await hoursOn(tenure, 5);
  }

  expect((await usageBy(tenure, 'owner'))[0]).toMatchObject(
    about({ key: 'ann@example.com', machineHours: 10 }),
  );
});

test('a change made outside counts from when it was seen, and a recycled deployment keeps only its disks', async () => {
  const tenure = await startTenure({ ...priced, config: { undoWindow: '3d' } });
  const made = await tenure.provision(vApp([web]));
  await tenure.sim.outside(made.machines[0].platformId, 'resize', { cpus: 8 });
  await hoursOn(tenure, 10);
  await hoursOn(tenure, 10);
  await tenure.succeed('lab', { action: 'destroy' });
  await hoursOn(tenure, 10);

  expect(await usageBy(tenure)).toMatchObject([
    about({ cpuHours: 20 + 80, diskGbHours: 30 * diskGbOf(made) }),
  ]);
});

test('a machine whose size is not shown counts at the size that it was given', async () => {
  const tenure = await startTenure(priced);
  await tenure.sim.set({ vra8: { iaasSizeShownIn: 'nowhere' } });
  const { machines, platformId } = await tenure.provision(builtFrom([{ name: 'web', size: 'medium' }]));
  expect(machines[0].cpus).toBeUndefined();
  await hoursOn(tenure, 10);
  await tenure.succeed('lab', { action: 'resize', cpus: 4, allowRestart: true });
  await tenure.sim.outside(platformId, 'add-machine', { name: 'theirs' });
  await hoursOn(tenure, 10);
  await hoursOn(tenure, 5);

  expect(await usageBy(tenure)).toMatchObject([
    about({ machineHours: 30, unsizedMachineHours: 5, cpuHours: 80, memoryGbHours: 100 }),
  ]);
});

test('an Azure machine is priced by its size, for as long as it is allocated', async () => {
  const spec = platforms.find(({ name }) => /azure/i.test(name)).spec(1);
  const tenure = await startTenure({ settings: priced.settings });
  const [{ platformId, size }] = (await tenure.provision(spec)).machines;
  const azure = tenure.options.config.endpoints.find(({ name }) => name === spec.endpoint);
  azure.rates = { ...rates, diskGbMonth: 0, sizes: { [size.toUpperCase()]: 7 } };
  await tenure.restart();

  await tenure.sim.outside(platformId, 'power-off');
  await tenure.succeed('lab', { action: 'refresh' });
  expect((await tenure.deployment('lab')).machines).toMatchObject([{ power: 'off', stillAllocated: true }]);
  await hoursOn(tenure, 10);
  await tenure.succeed('lab', { action: 'power-off' });
  await hoursOn(tenure, 10);

  expect(await usageBy(tenure)).toMatchObject([about({ machineHours: 10, cost: 70 })]);
});

test.each(['usage#', 'readings'])(
  'a failure to write %s loses no hour, and counts none twice',
  async (partition) => {
    const tenure = await startTenure(priced);
    tenure.expectsErrors = true;
    await tenure.provision(linuxServer());
    await hoursOn(tenure, 10);
    const { table } = tenure.service;
    const put = table.put.bind(table);
    table.put = (item) =>
      item.pk.startsWith(partition) ? Promise.reject(new Error('It is down.')) : put(item);

    await tenure.succeed('shop', { action: 'power-off' });
    expect(await usageBy(tenure)).toMatchObject([about({ machineHours: 10 })]);
    await hoursOn(tenure, 5);
    await tenure.succeed('shop', { action: 'power-on' });
    expect(tenure.log).toContainEqual(expect.objectContaining({ message: 'Left for the next tick' }));
    table.put = put;
    await hoursOn(tenure, 2);

    expect(await usageBy(tenure)).toMatchObject([about({ machineHours: 12 })]);
  },
);

test.each(['usage', 'waste'])('a mistyped team is refused, and gets no empty %s report', async (report) => {
  const { people } = await startCompany();

  for (const person of [people.admin, people.viewer])
    expect(await person.get(`/v1/reports/${report}?team=wbe`)).toMatchObject({
      status: 400,
      body: {
        errors: [{ path: 'team', message: expect.stringMatching(/^There is no team "wbe"\..*"web"/) }],
      },
    });
});
