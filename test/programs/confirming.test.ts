// On the command line, what is done is what was shown.
import { TenureClient, bearer } from '../../client/index.ts';
import { commandsOf } from '../support/cli.ts';
import { startQuickly } from '../support/platforms.ts';
import { startCompany } from '../support/teams.ts';
import { vApp, webFarm } from '../support/tenure.ts';
import { officeHours, powerOf } from '../support/timekeeping.ts';

const addDisk = { action: 'add-disk', name: 'late', sizeGb: 100 };
const hasLateDisk = async ({ sim }) => (await sim.inventory('disk')).some(({ sizeGb }) => sizeGb === 100);
const yesAfter = (meanwhile) => ({ answer: async () => (await meanwhile(), 'yes') });

async function lab(spec = vApp(['a']), settings = {}) {
  const tenure = await startQuickly(settings);
  return { tenure, deployment: await tenure.provision(spec), run: commandsOf(tenure) };
}

describe('a confirmed destroy does not delete a disk', () => {
  test.each(['destroy lab', 'machine remove lab a', 'destroy --tag env=dev'])(
    'that was added while the question of %s was open',
    async (line) => {
      const { tenure, run } = await lab(vApp(['a', 'b'], { tags: { env: 'dev' } }));

      const { code, err } = await run(
        line,
        yesAfter(() => tenure.succeed('lab', { ...addDisk, machines: ['a'] })),
      );

      expect([code, await hasLateDisk(tenure)]).toEqual([1, true]);
      expect(err).toMatch(
        /would now also lose "disk late"[^]*what it would do now[^]*late +disk .*loses data/,
      );
      expect([(await run(line, { answer: 'yes' })).code, await hasLateDisk(tenure)]).toEqual([0, false]);
    },
  );

  test('that a colleague was adding, even with --yes', async () => {
    const { tenure, run } = await lab(vApp(['a']), { taskMs: 60_000 });
    await tenure.ask('lab', addDisk);

    const { code, out, err } = await run('destroy lab --yes');

    expect([code, await hasLateDisk(tenure), await powerOf(tenure)]).toEqual([1, true, 'on']);
    expect([out, err]).toEqual([
      expect.stringContaining('plan-changed'),
      expect.stringMatching(/late +disk/),
    ]);
  });

  test('that is not in the plan which a pipeline had reviewed', async () => {
    const { tenure, run } = await lab();
    const { planId } = JSON.parse((await run('destroy lab --dry-run --json')).out);
    await tenure.succeed('lab', addDisk);

    const { code, out } = await run(`destroy lab --yes --plan-id ${planId} --json`);

    expect([code, JSON.parse(out).code, await hasLateDisk(tenure)]).toEqual([1, 'plan-changed', true]);
  });
});

test('a destroy that is repeated with its key is the same operation', async () => {
  const { run } = await lab();

  const answers = [];
  for (let time = 0; time < 2; time++)
    answers.push(JSON.parse((await run('destroy lab --yes --idempotency-key k --json')).out));

  expect(answers).toMatchObject([{ status: 'succeeded' }, { id: answers[0].id }]);
});

test('a destroy’s plan says which machine is someone else’s', async () => {
  const { tenure, deployment, run } = await lab();
  await tenure.sim.outside(deployment.platformId, 'add-machine', { name: 'theirs' });

  expect((await run('destroy lab', { answer: 'no' })).err).toMatch(/theirs +machine .*someone else’s/);
});

test('retrying a revert shows what it loses, and asks', async () => {
  const { tenure, run } = await lab();
  await tenure.succeed('lab', { action: 'snapshot' });
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const { id } = await tenure.act('lab', { action: 'revert-snapshot' });

  const [unattended, declined] = [await run(`op retry ${id}`), await run(`op retry ${id}`, { answer: 'no' })];

  expect([unattended.code, declined.code]).toEqual([2, 1]);
  expect(declined.err).toMatch(/loses data[^]*Retry the operation with this plan\?/);
  expect((await run(`op retry ${id}`, { answer: 'yes' })).code).toBe(0);
});

test('a revert’s plan names the disk and the size that it loses', async () => {
  const { tenure, run } = await lab();
  for (const action of [{ action: 'snapshot' }, addDisk, { action: 'resize', cpus: 4, allowRestart: true }])
    await tenure.succeed('lab', action);

  const { code, err } = await run('snapshot revert lab', { answer: 'yes' });

  expect(err).toMatch(/disks\.late .*loses data/);
  expect(err).toMatch(/cpus +4 +1/);
  expect([code, await powerOf(tenure)]).toEqual([0, 'on']);
});

test('a retry loses no more than its plan showed', async () => {
  const { tenure, run } = await lab();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const { id } = await tenure.act('lab', { action: 'destroy' });

  const { code } = await run(
    `op retry ${id}`,
    yesAfter(() => tenure.succeed('lab', addDisk)),
  );

  expect([code, await hasLateDisk(tenure)]).toEqual([1, true]);
});

describe('an approver', () => {
  async function guarded(approvals) {
    const { tenure, tokens } = await startCompany({ web: { approvals }, settings: { taskMs: 100 } });
    return { tenure, approver: commandsOf(tenure, tokens.approver), lead: commandsOf(tenure, tokens.lead) };
  }

  test('sees the present plan, and approves no more than that', async () => {
    const { tenure, approver } = await guarded(['destroy']);
    await tenure.provision(vApp(['a'], { team: 'web' }));
    const { id } = await tenure.ask('lab', { action: 'destroy' });

    const overtaken = await approver(
      `op approve ${id}`,
      yesAfter(() => tenure.succeed('lab', addDisk)),
    );
    const unattended = await approver(`op approve ${id}`);
    expect([overtaken.code, unattended.code, await hasLateDisk(tenure)]).toEqual([1, 1, true]);
    expect(overtaken.err).toMatch(/a +machine .*loses data[^]*Approve this\?[^]*late +disk .*100 GB/);

    const [, line] = /To approve this plan, run: tenure (.*)/.exec(overtaken.err);
    expect([(await approver(line)).code, (await tenure.finish({ id })).status]).toEqual([0, 'succeeded']);
  });

  test('sees how many machines a provision asks for', async () => {
    const { tenure, approver } = await guarded(['provision']);
    const { id } = await tenure.submit('/deployments', { ...webFarm(4), team: 'web', lease: '2d' });

    const { code, err } = await approver(`op approve ${id}`, { answer: 'yes' });

    expect([code, err]).toEqual([0, expect.stringMatching(/inputs\.count +- +4/)]);
  });

  test('can approve an extension, whose new end moves with the clock', async () => {
    const { tenure, approver } = await guarded(['extend-lease']);
    await tenure.provision(vApp(['a'], { team: 'web', lease: '1h' }));
    await tenure.skip(90);
    const { id } = await tenure.ask('lab', { action: 'extend-lease', by: '1d' });

    const { code } = await approver(
      `op approve ${id}`,
      yesAfter(() => tenure.skip(1)),
    );

    expect(code).toBe(0);
  });

  test('is told when a second one is needed', async () => {
    const { tenure, approver, lead } = await guarded(['destroy']);
    await tenure.provision(vApp(['a'], { team: 'web' }));
    const { engine, stepFunctions } = tenure.service;
    engine.start(stepFunctions.teardown, 'by-hand', JSON.stringify({ deployment: 'lab' }));
    const id = await tenure.until(async () => (await tenure.deployment('lab')).pending[0]);

    expect(await approver(`op approve ${id}`, { answer: 'yes' })).toMatchObject({
      err: expect.stringContaining('two different approvers'),
      out: expect.stringContaining('The request still waits for a second approver'),
    });
    await lead(`op approve ${id}`, { answer: 'yes' });
    expect((await tenure.finish({ id })).status).toBe('succeeded');
  });
});

test('a change of settings can be held to the version that was read', async () => {
  const { tenure, deployment, run } = await lab();
  await tenure.api.patch('/v1/deployments/lab', { owner: 'ann' });

  const { code } = await run(`set lab --owner bob --if-match ${deployment.version}`);

  expect([code, (await tenure.deployment('lab')).owner]).toEqual([1, 'ann']);
});

test('the client does not save a schedule over one that someone has changed since', async () => {
  const { service } = await startQuickly();
  const client = new TenureClient(service.url, bearer(service.token));
  await client.putSchedule('office', { ...officeHours, holidays: [] });
  const { schedule, version } = await client.scheduleWithVersion('office');
  const save = (day) => client.putSchedule('office', { ...schedule, holidays: [day] }, { ifMatch: version });

  await save('2030-05-01');

  await expect(save('2030-12-25')).rejects.toMatchObject({ problem: { code: 'precondition-failed' } });
  expect((await client.schedule('office')).holidays).toEqual(['2030-05-01']);
});

test('a platform’s own action is confirmed only if it deletes', async () => {
  const tenure = await startQuickly();
  await tenure.provision({ name: 'lab', endpoint: 'vra7', catalog: { item: 'Linux Server' } });
  const run = commandsOf(tenure);

  expect(await run('run lab Reprovision')).toMatchObject({ code: 2, err: expect.stringContaining('--yes') });
  expect(await run('run lab Reboot')).toMatchObject({ code: 0 });
  expect(await run('run lab Reprovision --yes')).toMatchObject({
    code: 0,
    err: expect.stringContaining('at risk'),
  });
});
