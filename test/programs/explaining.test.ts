// The command line says what happened, and what to do next.
import { commandsOf } from '../support/cli.ts';
import { startQuickly } from '../support/platforms.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { goTo, jan, officeHours } from '../support/timekeeping.ts';
import { vra8As } from '../support/vra8-colleague.ts';

async function lab(spec = vApp(['a']), options = {}) {
  const tenure = await startQuickly({}, options);
  await tenure.api.put('/v1/schedules/office', officeHours);
  return { tenure, deployment: await tenure.provision(spec), run: commandsOf(tenure) };
}

test('each machine’s last power change has its own cause', async () => {
  const { tenure, deployment, run } = await lab(vApp(['a', 'b', 'c'], { schedule: 'office' }));
  await goTo(tenure, jan('07 18:05'));
  await run('power on lab b c');
  await tenure.sim.outside(deployment.machines[2].platformId, 'power-off');
  await run('refresh lab');

  const { out } = await run('show lab');

  expect(out).toMatch(
    /\na .* off .*by the schedule office\nb .* on .*by admin\nc .* off.*from outside Tenure\n/,
  );
});

test('what is next for machines that are off is their start', async () => {
  const { run } = await lab(vApp(['a'], { schedule: 'office' }));
  await run('power off lab');

  expect((await run('show lab')).out).toMatch(/Next +power-on, 2030-01-08/);
});

test('a failure needs attention until it is dismissed', async () => {
  const { tenure, run } = await lab();
  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'No host.' }] });
  await run('destroy lab --yes');

  expect((await run('list')).out).toMatch(/destroy failed[^]*1 deployment needs attention/);
  expect((await run('show lab')).out).toMatch(
    /Needs attention: destroy failed.*No host[^]*tenure dismiss lab/,
  );
  await run('dismiss lab');
  expect((await run('list')).out).not.toContain('attention');
});

test('a power-off that had to be forced says so', async () => {
  const { tenure, run } = await lab();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });

  expect(await run('power off lab')).toMatchObject({
    code: 0,
    out: expect.stringContaining('warning: forced-off'),
  });
  expect((await run('op list lab')).out).toMatch(/power-off +succeeded .*forced-off/);
});

test('a cancel that came too late says so', async () => {
  const { tenure, run } = await lab();
  await tenure.sim.set({ taskMs: 20_000 });
  const { id } = await tenure.ask('lab', { action: 'power-off', hard: true });
  await tenure.idle();

  expect(await run(`op cancel ${id}`)).toMatchObject({
    code: 1,
    out: expect.stringContaining('cancel-too-late'),
  });
});

test('resolving shows on the operation and on its retry, and leads on', async () => {
  const tenure = await startTenure({
    settings: { faults: [{ method: 'POST', path: '/request', do: 'lose-request' }] },
  });
  const run = commandsOf(tenure);
  const first = await tenure.submit('/deployments', linuxServer());
  await tenure.idle();
  const theirs = await (await vra8As(tenure.sim)).deploy('shop');
  const retry = await tenure.retry(await tenure.finish(first));

  const { out } = await run(`op resolve ${retry.id} made --platform-id ${theirs}`);

  for (const { id } of [first, retry])
    expect((await run(`op show ${id}`)).out).toMatch(/Error +resolved: [^]*Resolved +as made, by admin/);
  expect((await run(/To carry on: tenure (.*)/.exec(out)[1])).out).toContain('provision shop succeeded');
});

test.each([
  ['reject', 'rejected'],
  ['cancel', 'cancelled'],
])('after op %s, a provision is %s and has no lease to extend', async (verb, status) => {
  const { tenure, tokens } = await startCompany({ web: { approvals: ['provision'] } });
  const run = commandsOf(tenure, tokens.lead);
  const { id } = await tenure.submit('/deployments', webShop({ lease: '1d' }));

  await run(`op ${verb} ${id}`);

  const { out } = await run('show shop');
  expect(out).toMatch(new RegExp(`Status +${status}`));
  expect(out).not.toMatch(/\blease|attention/i);
});

test('a kept disk says that its deletion awaits approval', async () => {
  const { tenure } = await startCompany({ web: { approvals: ['remove-disk'] } });
  const run = commandsOf(tenure);
  await tenure.provision(
    vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 1, keep: true }] }], { team: 'web' }),
  );
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const [{ id }] = await tenure.keptDisks();

  expect((await run(`disk delete ${id} --dry-run`)).out).toContain(
    'This waits for one of the team’s approvers',
  );
  expect((await run(`disk delete ${id} --yes --no-wait`)).out).toContain(
    'The request waits for an approver of the team web',
  );

  expect((await run('disk list')).out).toMatch(/data +1 GB +awaiting-approval/);
  expect((await run(`disk history ${id}`)).out).toContain('operation.awaiting-approval');
});

test('a lease that nobody asked for is in the plan, and show says why its destroy is held', async () => {
  const { tenure, run } = await lab(vApp(['a']), { config: { lease: { default: '1d' } } });

  expect((await run('plan examples/vra8.yaml')).out).toMatch(/shop +lease +- +1d[^]*tags +- +env=dev/);
  for (const day of ['08', '12']) await goTo(tenure, jan(`${day} 10:00`));
  expect((await run('show lab')).out).toMatch(/Held .*no channel is configured/);
});

test('when the platform’s lease has stopped it, that is the one that has ended', async () => {
  const tenure = await startQuickly({ vra8: { leaseDays: 7 } });
  const run = commandsOf(tenure);
  await tenure.provision(linuxServer('shop', { lease: '30d' }));
  await run('manage shop --observe');

  await goTo(tenure, jan('15 10:00'));

  expect((await run('show shop')).out).toMatch(
    /Lease +ends 2030-02-06.*\nPlatform lease +ended 2030-01-14[^]*by the platform’s own lease/,
  );
});

test('someone with no role is told why they see nothing', async () => {
  const { tenure, tokens } = await startCompany();
  await tenure.provision(webShop());
  const run = commandsOf(tenure, tokens.nobody);

  for (const line of ['list', 'show shop', 'apply examples/vra8.yaml', 'whoami']) {
    const { out, err } = await run(line);
    expect([line, out + err]).toEqual([line, expect.stringContaining('You have no role')]);
  }
  expect((await commandsOf(tenure, tokens.neighbour)('list')).err).toBe('');
});
