import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { parsedMoment } from '../../cli/options.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { commandsOf } from '../support/cli.ts';
import { goTo, jan } from '../support/timekeeping.ts';
import { reachRollout, reboots, rebootTasks, startWave, statuses } from './support.ts';

const TAG = '--tag patch=wave-1';

test('--batch makes a command a rollout, which ends with a line for each deployment and the way on', async () => {
  const tenure = await startWave(3, {
    settings: { taskFaults: [{ kind: 'Reboot', do: 'fail', message: 'The guest hung.' }] },
  });
  const run = commandsOf(tenure);

  const halted = await run(`power reboot ${TAG} --batch 1`);
  const [, id] = /tenure rollout resume (\w+) --retry-failed/.exec(halted.out);
  const resumed = await run(`rollout resume ${id} --retry-failed`);

  expect(halted).toMatchObject({
    code: 1,
    out: expect.stringMatching(/a +failed .*The guest hung[^]*c +skipped[^]*Status +halted/),
  });
  expect(resumed).toMatchObject({ code: 0, out: expect.stringContaining('3 of 3 succeeded') });
  expect(halted.err).toMatch(/1\/3 ✗ a: .*The guest hung/);
  expect(halted.err).not.toContain('2/3');
  expect(resumed.err).toContain('3/3 ✓ c');
  expect((await run('rollout list')).out).toMatch(`${id}  succeeded`);
});

test('a booked rollout says which of its members has been destroyed since', async () => {
  const tenure = await startWave(2);
  const run = commandsOf(tenure);
  const booked = await tenure.submit('/rollouts', reboots({ startAt: jan('07 10:00') }));
  await run('destroy a --yes');

  const { out } = await run(`rollout show ${booked.id}`);
  await goTo(tenure, jan('07 10:00'));

  expect(out).toMatch(/a +pending +a was destroyed.* It will count as a failure.\nb +pending\n/);
  expect(out).toMatch(/Waiting for +its start, at \S+ 10:00:00 UTC/);
  expect(statuses(await reachRollout(tenure, booked))).toBe('failed succeeded');
});

test('a time can be given as the commands print it', () => {
  expect(parsedMoment('2030-01-31 18:00:00 UTC')).toBe('2030-01-31T18:00:00.000Z');
});

test('a rollout that meets an old snapshot says that it leaves it, and how to replace it', async () => {
  const run = commandsOf(await startWave(1));
  const take = `snapshot take ${TAG} --all-machines --name before --batch 1`;
  await run(take);

  const planned = await run(`${take} --dry-run`);
  const again = await run(take);

  expect(planned.out).toMatch(/loses no data[^]*has a snapshot "before"[^]*A step does not go ahead/);
  expect(again).toMatchObject({
    code: 1,
    out: expect.stringMatching(/add --replace[^]*start a new rollout/),
  });
  expect((await run(`${take} --replace --yes --expect 1`)).code).toBe(0);
});

test('a rollout that loses data shows what, and needs a yes with a count', async () => {
  const tenure = await startWave(2);
  const run = commandsOf(tenure);

  const unasked = await run(`destroy ${TAG} --batch 1 --yes`);
  const declined = await run(`destroy ${TAG} --batch 1`, { answer: 'no' });
  expect(unasked).toMatchObject({ code: 2, err: expect.stringContaining('--yes and --expect 2') });
  expect(declined.err).toMatch(/a\/\S+ +machine .*loses data[^]*Run destroy on 2 deployments\?/);
  expect(await tenure.sim.inventory('machine')).toHaveLength(2);

  expect((await run(`destroy ${TAG} --batch 1 --yes --expect 2`)).code).toBe(0);
  expect(await tenure.sim.inventory('machine')).toEqual([]);
});

test('what is wrong in a file is named with its line, and options that need --batch say so', async () => {
  const tenure = await startWave(1);
  const run = commandsOf(tenure);
  const file = path.join(temporaryFolder(), 'night.yaml');
  writeFileSync(file, 'steps: [{ action: reboot }]\nselect:\n  names: [a, bb]\n');

  expect((await run(`rollout start ${file}`)).err).toMatch(/night.yaml:1: batchSize: Required/);
  expect((await run(`rollout start ${file} --batch 2`)).err).toMatch(
    /night.yaml:3: select.names: There is no deployment "bb"/,
  );
  expect(await run(`power reboot ${TAG} --pause 10m`)).toMatchObject({
    code: 2,
    err: expect.stringContaining('--batch'),
  });
  expect(await rebootTasks(tenure)).toEqual([]);
});
