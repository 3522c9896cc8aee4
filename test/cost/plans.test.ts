import { tenureCommand } from '../support/cli.ts';
import { planFor } from '../support/outsiders.ts';
import { platforms } from '../support/platforms.ts';
import { startTenure, vApp, vcdMachine } from '../support/tenure.ts';
import { about, diskGbOf, hoursOn, priced, usageBy } from './support.ts';

const [CPU, GB_OF_MEMORY, GB_OF_DISK] = [730, 73, 7.3];

test('a plan shows the change in monthly cost', async () => {
  const tenure = await startTenure(priced);
  const disks = [{ name: 'data', sizeGb: 100, keep: true }];
  const boot =
    diskGbOf(await tenure.provision(vApp([{ name: 'web', cpus: 2, memoryMb: 4096, disks }]))) - 100;
  const machine = 2 * CPU + 4 * GB_OF_MEMORY + boot * GB_OF_DISK;

  for (const [action, monthlyChange] of [
    [{ action: 'resize', cpus: 4, allowRestart: true }, 2 * CPU],
    [{ action: 'resize', cpus: 1, memoryMb: 2048, allowRestart: true }, -CPU - 2 * GB_OF_MEMORY],
    [{ action: 'add-disk', name: 'more', sizeGb: 10 }, 10 * GB_OF_DISK],
    [{ action: 'remove-disk', disk: 'data' }, -100 * GB_OF_DISK],
    [{ action: 'add-machines', machines: [vcdMachine('db', { cpus: 2, memoryMb: 4096 })] }, machine],
    [{ action: 'destroy' }, -machine],
    [{ action: 'detach-disk', disk: 'data' }, undefined],
    [{ action: 'power-off' }, undefined],
  ]) {
    const { cost } = await planFor(tenure, action);
    const expected = monthlyChange && about({ currency: 'EUR', monthlyChange, isPartial: false });
    expect({ action, cost }).toEqual({ action, cost: expected });
  }
  const { out } = await tenureCommand(tenure, [
    'resize',
    'lab',
    '--cpus',
    '4',
    '--allow-restart',
    '--dry-run',
  ]);
  expect(out).toContain('The monthly cost rises by 1,460.00 EUR');
});

test.each(platforms)('on $name, plans agree with what is then recorded', async (platform) => {
  const tenure = await startTenure(priced);
  const { cost } = (await tenure.api.post('/v1/deployments?dryRun=true', platform.spec(2))).body;
  await tenure.provision(platform.spec(2));
  const from = tenure.clock.now();
  await hoursOn(tenure, 1);
  const to = new Date(Date.parse(from) + 3_600_000).toISOString();
  const monthly = 730 * (await usageBy(tenure, 'team', `&from=${from}&to=${to}`))[0].cost;

  if (cost.isPartial) expect(cost.monthlyChange).toBeLessThanOrEqual(monthly + 1);
  else expect(cost).toMatchObject(about({ monthlyChange: monthly }));
  expect((await planFor(tenure, { action: 'destroy' })).cost).toMatchObject(
    about({ monthlyChange: -monthly }),
  );
});

test('a destroy that can be undone counts each machine once', async () => {
  const tenure = await startTenure({ ...priced, config: { undoWindow: '3d' } });
  const disk =
    GB_OF_DISK * diskGbOf(await tenure.provision(vApp([{ name: 'web', cpus: 2, memoryMb: 4096 }])));
  const compute = 2 * CPU + 4 * GB_OF_MEMORY;
  const changeBy = async (action) => (await planFor(tenure, action)).cost.monthlyChange;

  expect(await changeBy({ action: 'destroy' })).toBeCloseTo(-compute - disk);
  await tenure.succeed('lab', { action: 'destroy' });
  expect(await changeBy({ action: 'destroy' })).toBeCloseTo(-disk);
  expect(await changeBy({ action: 'restore' })).toBeCloseTo(compute);
});
