// What a file or a plan could do, or leave unsaid, that its reader would not expect.
import { stringify } from 'yaml';
import { imported, manage, saved, unmanaged } from '../import/support.ts';
import { fromTemplate, server, templateOf } from '../support/azure.ts';
import { tenureCommand } from '../support/cli.ts';
import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { builtFrom, linuxServer, vApp, webFarm } from '../support/tenure.ts';
import { officeHours, powerOf } from '../support/timekeeping.ts';

const put = async ({ api }, spec, query = '') =>
  (await api.put(`/v1/deployments/${spec.name}?${query}`, spec)).body;
const plan = (tenure, spec) => put(tenure, spec, 'dryRun=true');
const succeeded = { status: 'succeeded', error: null };
const withPassword = fromTemplate(
  templateOf(server('lab-0'), { parameters: { password: { type: 'secureString' } } }),
  { parameters: { password: 'dummy-value' } },
);

describe('a restart', () => {
  const withDisk = (sizeGb, power, more = {}) =>
    vApp([{ name: 'a', power, disks: [{ name: 'data', sizeGb, keep: true }] }], more);

  test('needs consent where a schedule keeps a machine on that the file has off', async () => {
    const tenure = await startQuickly();
    await tenure.api.put('/v1/schedules/office', officeHours);
    await tenure.provision(withDisk(10, 'on', { schedule: 'office' }));
    const since = await fromNow(tenure);

    const answer = await put(tenure, withDisk(20, 'off'));
    await tenure.skip(5);

    expect([answer.code, (await since()).power]).toEqual(['needs-consent', []]);
  });

  test('is not announced for a disk that grows once its machine is off', async () => {
    const tenure = await startQuickly();
    await tenure.provision(withDisk(10, 'on'));

    const { changes, planId } = await plan(tenure, withDisk(20, 'off'));
    const operation = await tenure.finish(await put(tenure, withDisk(20, 'off'), `planId=${planId}`));

    expect([changes.filter(({ restarts }) => restarts), operation]).toMatchObject([[], succeeded]);
    expect(await powerOf(tenure)).toBe('off');
    expect(await tenure.sim.inventory('disk')).toContainEqual(expect.objectContaining({ sizeGb: 20 }));
  });

  test('is beyond a plan that only showed the machine being started', async () => {
    const tenure = await startQuickly();
    await tenure.provision(vApp([{ name: 'a', cpus: 4, power: 'off' }]));
    const file = vApp([{ name: 'a', cpus: 2, power: 'on' }]);
    const { planId } = await plan(tenure, file);
    await tenure.sim.set({ taskMs: 60_000 });
    await tenure.ask('lab', { action: 'snapshot', name: 'before' });
    await tenure.ask('lab', { action: 'power-on' });

    const { error } = await tenure.finish(await put(tenure, file, `allowRestart=true&planId=${planId}`));

    expect(error).toMatchObject({ code: 'plan-changed', detail: expect.stringContaining('restart a') });
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4, power: 'on' }]);
  });
});

test('a machine that someone stops during an apply, which had no change for it, stays off', async () => {
  const tenure = await startQuickly();
  const sized = (cpus) =>
    vApp([
      { name: 'a', cpus },
      { name: 'b', cpus: 1 },
    ]);
  const [, other] = (await tenure.provision(sized(4))).machines;
  await tenure.sim.set({ taskMs: 60_000 });
  const operation = await put(
    tenure,
    sized(2),
    `allowRestart=true&planId=${(await plan(tenure, sized(2))).planId}`,
  );
  await tenure.until(async () => (await powerOf(tenure)) === 'off on');

  await tenure.sim.outside(other.platformId, 'power-off');

  expect([await tenure.finish(operation), await powerOf(tenure)]).toMatchObject([succeeded, 'on off']);
});

describe('when one of a template’s machines was deleted outside', () => {
  async function withOneLost(spec) {
    const tenure = await startQuickly();
    const [, lost] = (await tenure.provision(spec)).machines;
    await tenure.sim.outside(lost.platformId, 'delete');
    await tenure.skip(1);
    return { tenure, lost };
  }

  test('a plan says so, although it would change nothing', async () => {
    const { tenure, lost } = await withOneLost(webFarm(2));
    const file = saved(stringify(webFarm(2)));

    for (const command of ['plan', 'apply']) {
      const { code, out } = await tenureCommand(tenure, [command, file]);
      expect([code, out]).toEqual([0, expect.stringMatching(/present +missing/)]);
      expect(out).toContain(lost.name);
    }
    expect(await powerOf(tenure)).toBe('on');
  });

  test('a file that names it is told how to settle that', async () => {
    const file = { ...webFarm(2), machines: [{ name: 'Web[1]', cpus: 2 }] };
    const { tenure } = await withOneLost(file);

    expect((await plan(tenure, file)).remedy).toEqual({
      kind: 'repair-drift',
      params: { deployment: 'farm' },
    });
  });

  test('an update that makes it again leaves no drift', async () => {
    const { tenure } = await withOneLost(webFarm(2));

    expect(await tenure.finish(await put(tenure, webFarm(3), 'allowDataLoss=true'))).toMatchObject(succeeded);

    expect([(await tenure.deployment('farm')).drift, await powerOf(tenure)]).toEqual([[], 'on on on']);
  });
});

test('a plan does not list as drift what it would put right', async () => {
  const tenure = await startQuickly();
  const file = vApp([{ name: 'a', cpus: 1 }, 'b']);
  const [a, b] = (await tenure.provision(file)).machines;
  await tenure.sim.outside(a.platformId, 'resize', { cpus: 4 });
  await tenure.sim.outside(b.platformId, 'delete');
  await tenure.skip(1);

  expect(await plan(tenure, file)).not.toHaveProperty('drift');
  expect((await plan(tenure, vApp(['a', 'b']))).drift).toMatchObject([{ machine: 'a', field: 'cpus' }]);
});

test('a version that the first file did not name is refused, and not passed over', async () => {
  const tenure = await startQuickly();
  await tenure.provision();

  expect(
    await plan(tenure, linuxServer('shop', { catalog: { item: 'Linux Server', version: '2' } })),
  ).toMatchObject({
    code: 'unsupported',
    errors: [{ path: 'catalog.version' }],
  });
});

test('two entries that ask different things of one machine are refused', async () => {
  const tenure = await startQuickly();
  await tenure.provision(webFarm(2));
  const since = await fromNow(tenure);
  const machines = [
    { name: 'Web', cpus: 2 },
    { name: 'Web[0]', cpus: 4 },
  ];

  const answer = await put(tenure, { ...webFarm(2), machines }, 'allowRestart=true');

  expect([answer.errors, (await since()).tasks]).toMatchObject([[{ path: 'machines[1]' }], []]);
});

describe('what was imported', () => {
  async function importedFrom(file) {
    const tenure = await startQuickly();
    const { platformId } = await unmanaged(tenure, file);
    await imported(tenure, { endpoint: file.endpoint, platformId, name: file.name });
    await manage(tenure, file.name);
    return tenure;
  }

  test.each(platforms)('on $name, is exported as a file that plans as no change', async ({ spec }) => {
    const tenure = await importedFrom(spec(2));

    expect((await plan(tenure, (await tenure.api.get('/v1/deployments/lab/spec')).body)).changes).toEqual([]);
  });

  test('is not made twice by a file that has a machine’s name as it was asked for', async () => {
    const tenure = await importedFrom(builtFrom(['web']));
    const [{ name }] = (await tenure.deployment('lab')).machines;

    const answer = await put(tenure, builtFrom(['web']));
    await tenure.skip(5);

    expect([answer.detail, await powerOf(tenure)]).toEqual([expect.stringContaining(name), 'on']);
    expect(await tenure.finish(await put(tenure, builtFrom(['web', name])))).toMatchObject(succeeded);
    expect(await powerOf(tenure)).toBe('on on');
  });

  test('gets no blank disk beside the one that a file means', async () => {
    const file = vApp([{ name: 'a', disks: [{ name: 'orders', sizeGb: 10, keep: true }] }]);
    const tenure = await importedFrom(file);

    const { errors } = await put(tenure, file);
    await tenure.skip(5);

    expect(errors).toMatchObject([{ path: 'machines[0].disks[0].name' }]);
    expect(await tenure.sim.inventory('disk')).toHaveLength(2);
  });

  test('takes a template’s parameters as the file has them', async () => {
    const tenure = await importedFrom(withPassword);

    expect(await plan(tenure, withPassword)).toMatchObject({ changes: [] });
  });

  test('has an input updated with a word on why', async () => {
    const tenure = await importedFrom(webFarm(2));

    expect((await plan(tenure, webFarm(2))).changes).toMatchObject([
      { field: 'inputs.count', note: expect.stringContaining('does not know') },
    ]);
  });
});

test('a secure parameter, which Azure never gives back, is no change and no drift', async () => {
  const tenure = await startQuickly();
  await tenure.provision(withPassword);

  expect(await plan(tenure, withPassword)).toEqual({ planId: expect.any(String), changes: [] });
  expect(JSON.stringify((await tenure.api.get('/v1/deployments/lab/spec')).body)).not.toContain(
    'dummy-value',
  );
});
