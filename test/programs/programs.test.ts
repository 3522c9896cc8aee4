import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { tickets } from '../../examples/hooks/tickets.js';
import { hookServer } from '../hooks/support.ts';
import { blocksIn } from '../support/docs.ts';
import { jsonApi } from '../support/http.ts';
import { eventually, shell } from '../support/programs.ts';
import { controlsOf } from '../support/simulator.ts';
import { follow } from '../support/transcripts.ts';

const example = path.resolve('examples/vra8.yaml');
const local = ['local', '--config', 'tenure.yaml', '--data', 'data', '--port', '0'];

test('the demo takes a server through its life, and the tutorial can follow it', async () => {
  const { start, run } = shell();

  const { out, stop } = await start(['demo'], (line) => line.startsWith('Still serving'));

  const succeeded = [...out.matchAll(/✓ (\S+) \w+ succeeded/g)].map(([, action]) => action);
  expect(succeeded).toEqual(['provision', 'add-disk']);
  expect(out).toMatch(/Why off +The schedule office-hours stopped it/);
  expect(out).toMatch(
    /lease.warning[^]*lease.expired[^]*lease +\w+ +destroy succeeded[^]*data +20 GB +available/,
  );
  expect(out).toMatch(/Off for a month +old-crm[^]*Kept disk +preview +data[^]*What to try next/);
  expect((await run('report', 'usage', '--from', '2020-01-01')).out).toMatch(/^data +[\d,]{4}/m);
  await follow(blocksIn('docs/tutorial.md', 'console').join(''), (words) => run(...words));
  expect(await stop()).toBe(0);
}, 180_000);

test.each([
  ['while the platform works', {}],
  [
    'before the platform’s answer has come',
    { faults: [{ method: 'POST', path: '/request', do: 'hold-reply' }] },
  ],
])('kill -9 %s, then a restart, ends with one deployment and a succeeded operation', async (_, settings) => {
  const { run, serve } = shell();
  const sim = controlsOf((await serve('sim', '--task-ms', '3000', '--config-out', 'tenure.yaml')).control);
  await sim.set(settings);
  const doomed = await serve(...local);
  const { id } = JSON.parse((await run('apply', example, '--no-wait', '--json')).out);
  await eventually(async () => (await sim.tasks()).length > 0);

  await doomed.stop('SIGKILL');
  await serve(...local);

  const { code, out } = await run('op', 'wait', id, '--json');
  expect([code, JSON.parse(out).status]).toEqual([0, 'succeeded']);
  const [deployment, ...others] = await sim.inventory('deployment');
  expect(others).toEqual([]);
  expect(JSON.parse((await run('show', 'shop', '--json')).out)).toMatchObject({
    status: 'ready',
    platformId: deployment.id,
  });
});

test('a rollout goes on after kill -9, and reboots each deployment once', async () => {
  const { run, serve } = shell();
  const sim = controlsOf((await serve('sim', '--task-ms', '300', '--config-out', 'tenure.yaml')).control);
  const doomed = await serve(...local);
  await run('apply', example, path.resolve('examples/pull-request.yaml'));
  const reboots = async () => (await sim.tasks()).filter((kind) => kind.includes('Reboot'));
  const api = jsonApi(doomed.url, { authorization: `Bearer ${doomed.token}` });
  const request = { select: { endpoint: 'vra8' }, steps: [{ action: 'reboot' }], batchSize: 1 };
  const { id } = (await api.post('/v1/rollouts', request)).body;
  await eventually(async () => (await reboots()).length > 0);

  await doomed.stop('SIGKILL');
  await serve(...local);

  expect(await run('rollout', 'wait', id)).toMatchObject({
    code: 0,
    out: expect.stringContaining('2 of 2 succeeded'),
  });
  expect(await reboots()).toHaveLength(2);
});

async function withHook(hook) {
  const { run, serve, folder } = shell();
  const sim = controlsOf((await serve('sim', '--task-ms', '300', '--config-out', 'tenure.yaml')).control);
  appendFileSync(
    path.join(folder, 'tenure.yaml'),
    `\nhooks: ${JSON.stringify([{ name: 'ticket', on: 'before-destroy', ...hook }])}\n`,
  );
  return { run, serve, sim };
}

test('a destroy that waits on a ticket goes on after kill -9, once the ticket is closed', async () => {
  const desk = tickets();
  const { run, serve, sim } = await withHook({ webhook: (await hookServer(desk.handle)).url });
  const doomed = await serve(...local);
  await run('apply', example);
  const { id } = JSON.parse((await run('destroy', 'shop', '--yes', '--no-wait', '--json')).out);
  const [ticket] = await eventually(() => desk.open.size > 0 && [...desk.open.keys()]);

  await doomed.stop('SIGKILL');
  await serve(...local.slice(0, -1), new URL(doomed.url).port);
  expect(await sim.inventory('machine')).toHaveLength(1);
  expect(await desk.close(ticket, { isApproved: true })).toBe(true);

  expect([(await run('op', 'wait', id)).code, await sim.inventory()]).toEqual([0, []]);
});

test('tenure local says as it starts that it cannot call a Lambda function', async () => {
  const { run } = await withHook({ lambda: 'arn:aws:lambda:eu-west-1:111122223333:function:ticket' });

  expect((await run(...local)).err).toContain('hooks[0].lambda');
});

test('tenure local keeps its folder to itself, moves its clock when asked, and stops cleanly', async () => {
  const { run, serve } = shell();
  await serve('sim', '--config-out', 'tenure.yaml');
  const service = await serve(...local, '--clock', '2030-01-01T00:00:00Z');
  const api = jsonApi(service.url, { authorization: `Bearer ${service.token}` });

  const second = await run(...local);
  const forward = await api.post('/_local/clock', { to: '2030-02-01T00:00:00Z' });
  const back = await api.post('/_local/clock', { to: '2030-01-15T00:00:00Z' });

  expect(second).toMatchObject({
    code: 1,
    err: expect.stringContaining('Another tenure local is using this data folder'),
  });
  expect([forward.body.now.slice(0, 16), back.status]).toEqual(['2030-02-01T00:00', 400]);
  expect((await api.get('/_local/usage')).body).toMatchObject({
    transitions: 0,
    invocations: 2,
    // Each of the two ticks notes that it has run, and that it has swept. The first also notes its two backfills,
    // the rates, and that it has noted those.
    itemsWritten: 8,
  });
  expect(await service.stop()).toBe(0);
  expect((await run('list')).err).toContain('No service was found');
});
