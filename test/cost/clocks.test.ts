import { startTenure, vApp } from '../support/tenure.ts';
import { goTo } from '../support/timekeeping.ts';
import { about, hoursOn, priced, rates, usageBy } from './support.ts';

const lab = (name) => vApp([{ name: 'web', cpus: 2 }], { name });
const resize = (cpus) => ({ action: 'resize', cpus, allowRestart: true });

/** Only Tenure's clock is wrong. */
async function inTheYear(year, tenure, work) {
  const { clock } = tenure;
  const rightNow = clock.now;
  clock.now = () => rightNow().replace('2030', year);
  await tenure.tick();
  await work?.();
  await tenure.tick();
  await tenure.idle();
  clock.now = rightNow;
  await hoursOn(tenure, 0);
}

test('what changed while the clock ran ahead counts from when the clock is set right', async () => {
  const tenure = await startTenure(priced);
  for (const name of ['resized', 'destroyed']) await tenure.provision(lab(name));
  await hoursOn(tenure, 10);

  await inTheYear('2031', tenure, async () => {
    await tenure.succeed('resized', resize(4));
    await tenure.succeed('destroyed', { action: 'destroy' });
    await tenure.provision(lab('new'));
  });
  await hoursOn(tenure, 30);
  await tenure.succeed('resized', resize(8));
  await hoursOn(tenure, 10);
  for (const name of ['resized', 'new']) await tenure.succeed(name, { action: 'destroy' });

  const expected = [
    about({ key: 'resized', cpuHours: 20 + 120 + 80 }),
    about({ key: 'new', cpuHours: 80 }),
    about({ key: 'destroyed', cpuHours: 20 }),
  ];
  expect(await usageBy(tenure)).toMatchObject(expected);
  await hoursOn(tenure, 400 * 24);
  expect(await usageBy(tenure)).toMatchObject(expected);
});

test('so do the first deployment and new rates', async () => {
  const tenure = await startTenure(priced);
  await hoursOn(tenure, 1);

  await inTheYear('2031', tenure, async () => {
    await tenure.provision(lab('first'));
    const { config } = tenure.service;
    for (const endpoint of config.endpoints)
      endpoint.rates = { ...rates, cpuHour: 5, memoryGbHour: 0, diskGbMonth: 0 };
  });
  await hoursOn(tenure, 30);

  expect(await usageBy(tenure)).toMatchObject([about({ cpuHours: 60, cost: 300 })]);
});

test('a clock that falls back to before Tenure first ran erases no history', async () => {
  const tenure = await startTenure(priced);
  await tenure.provision(lab('lab'));
  await hoursOn(tenure, 10);
  await tenure.succeed('lab', resize(4));
  await hoursOn(tenure, 10);

  await inTheYear('2000', tenure, () => hoursOn(tenure, 30));

  expect(await usageBy(tenure, 'deployment', '&from=2000-01-01')).toMatchObject([
    about({ cpuHours: 20 + 160 }),
  ]);
});

test('nor does one that is weeks behind for a few hours', async () => {
  const tenure = await startTenure(priced);
  await tenure.provision(lab('lab'));
  await hoursOn(tenure, 1);
  await hoursOn(tenure, 999);
  await tenure.succeed('lab', { action: 'destroy' });
  await hoursOn(tenure, 1);

  await hoursOff(-900, tenure, () => hoursOn(tenure, 3));
  await hoursOn(tenure, 48);

  expect(await usageBy(tenure)).toMatchObject([about({ cpuHours: 2000 })]);
});

/** Only Tenure's clock is wrong, and it is put right afterwards. */
async function hoursOff(hours, tenure, work) {
  const { clock } = tenure;
  const rightNow = clock.now;
  clock.now = () => new Date(Date.parse(rightNow()) + hours * 3_600_000).toISOString();
  await tenure.tick();
  await work?.();
  clock.now = rightNow;
}

test.each([
  ['a few days', 90, 2],
  ['a few hours', 5, 2],
  ['decades, for days', 30 * 8760, 50],
])('changes made by a clock that is behind by %s are moved to their true time', async (_, behind, hours) => {
  const tenure = await startTenure(priced);
  for (const name of ['stopped', 'destroyed', 'resized']) await tenure.provision(lab(name));
  await hoursOn(tenure, 99);
  await tenure.succeed('resized', resize(4));
  await hoursOn(tenure, 1);

  await hoursOff(-behind, tenure, async () => {
    await tenure.succeed('stopped', { action: 'power-off' });
    await tenure.provision(lab('new'));
    await hoursOn(tenure, hours);
    await tenure.succeed('destroyed', { action: 'destroy' });
    await tenure.succeed('resized', resize(8));
    await hoursOn(tenure, 1);
  });
  // Before any tick has seen the clock come forward.
  await tenure.succeed('stopped', { action: 'power-on' });
  await hoursOn(tenure, 40);

  expect(Object.fromEntries((await usageBy(tenure)).map((line) => [line.key, line]))).toMatchObject({
    stopped: about({ cpuHours: 2 * (100 + 40) }),
    new: about({ cpuHours: 2 * (hours + 41) }),
    destroyed: about({ cpuHours: 2 * (100 + hours) }),
    resized: about({ cpuHours: 2 * 99 + 4 * (1 + hours) + 8 * 41 }),
  });
});

test('rates that change meanwhile do not price earlier hours again', async () => {
  const tenure = await startTenure(priced);
  const charge = (cpuHour) => {
    for (const endpoint of tenure.service.config.endpoints)
      endpoint.rates = { ...rates, cpuHour, memoryGbHour: 0, diskGbMonth: 0 };
  };
  charge(1);
  await tenure.provision(lab('lab'));
  await hoursOn(tenure, 0);
  await hoursOn(tenure, 100);

  await hoursOff(-90, tenure, async () => {
    charge(5);
    await hoursOn(tenure, 0);
  });
  await hoursOn(tenure, 0);
  await hoursOn(tenure, 10);

  expect(await usageBy(tenure)).toMatchObject([about({ cpuHours: 220, cost: 200 + 100 })]);
});

test('a name is used again while the clock is in doubt, and both its holders have their hours', async () => {
  const tenure = await startTenure(priced);
  await tenure.provision(lab('lab'));
  await hoursOn(tenure, 0);
  await hoursOn(tenure, 100);

  await hoursOff(-90, tenure, async () => {
    const wentBackTo = tenure.clock.now();
    await tenure.succeed('lab', { action: 'destroy' });
    await hoursOn(tenure, 5);
    await tenure.provision(lab('lab'));
    const { to } = (await tenure.api.get('/v1/reports/usage')).body;
    expect(to.slice(0, 16)).toBe(wentBackTo.slice(0, 16));
  });
  await hoursOn(tenure, 10);

  expect(await usageBy(tenure)).toMatchObject([about({ cpuHours: 200 + 20 })]);
});

test('all that happens by a clock that is decades behind has its true hours', async () => {
  const tenure = await startTenure(priced);
  await hoursOn(tenure, 0);

  await hoursOff(-30 * 8760, tenure, async () => {
    await tenure.provision(lab('lab'));
    for (const action of ['power-off', 'power-on', 'destroy']) {
      await hoursOn(tenure, 20);
      await tenure.succeed('lab', { action });
    }
  });

  expect((await tenure.api.get('/v1/reports/usage')).body).toMatchObject({
    since: expect.stringMatching(/^2030/),
    items: [about({ cpuHours: 80 })],
  });
});

test('a short outage is not taken for a clock that jumps forward again', async () => {
  const tenure = await startTenure(priced);
  await tenure.provision(lab('lab'));
  await hoursOn(tenure, 10);
  await hoursOff(20, tenure);
  await hoursOn(tenure, 0);
  await hoursOn(tenure, 1);

  await tenure.succeed('lab', { action: 'power-off' });
  await hoursOn(tenure, 18.9);
  await goTo(tenure, new Date(tenure.clock.time + 600_000).toISOString(), { wasDown: true });
  await hoursOn(tenure, 30);

  expect(await usageBy(tenure)).toMatchObject([about({ cpuHours: 22 })]);
});
