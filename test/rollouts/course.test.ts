import { MOST_LOOKS } from '../../functions/lifecycle/rollouts/advance.ts';
import { Engine } from '../../local/engine.ts';
import { linuxServer } from '../support/tenure.ts';
import { eventsOf, goTo, jan } from '../support/timekeeping.ts';
import {
  reachRollout,
  reboots,
  rebootTasks,
  rolloutOf,
  runRollout,
  startWave,
  statuses,
  WAVE,
} from './support.ts';

const failing = (times = 1) => ({
  taskFaults: [{ kind: 'Reboot', do: 'fail', message: 'The guest hung.', times }],
});
const isAtWork = (tenure) => async () => (await rebootTasks(tenure)).length > 0;

test('a batch begins a pause after the one before it has ended', async () => {
  const tenure = await startWave(5);

  const rollout = await runRollout(tenure, reboots({ pause: '10m', reason: 'Patches' }));

  expect(rollout).toMatchObject({ status: 'succeeded', counts: { total: 5, succeeded: 5, failed: 0 } });
  const tasks = await rebootTasks(tenure);
  const gaps = tasks
    .slice(1)
    .map(({ startedAt }, index) => Date.parse(startedAt) - Date.parse(tasks[index].endedAt));
  expect(gaps.map((gap) => (gap < 0 ? 'together' : Math.floor(gap / 60_000)))).toEqual([
    'together',
    10,
    'together',
    10,
  ]);
  expect(await tenure.operation(rollout.items[0].operations[0])).toMatchObject({
    deployment: 'a',
    actor: 'admin',
    reason: 'Patches',
    rolloutId: rollout.id,
  });
});

test('it waits for its start time, and takes only what matched when it was accepted', async () => {
  const tenure = await startWave(2);
  const accepted = await tenure.submit('/rollouts', reboots({ startAt: jan('08 02:00') }));
  await tenure.provision(linuxServer('late', WAVE));
  expect(await rolloutOf(tenure, accepted)).toMatchObject({ status: 'scheduled', done: false });

  const rollout = await reachRollout(tenure, accepted);

  expect(rollout.items.map(({ deployment }) => deployment)).toEqual(['a', 'b']);
  expect((await rebootTasks(tenure)).map(({ startedAt }) => startedAt.slice(0, 16))).toEqual([
    '2030-01-08T02:00',
    '2030-01-08T02:00',
  ]);
});

describe('a failure', () => {
  test('halts it, tells people, and leaves the later steps and the rest undone', async () => {
    const tenure = await startWave(3, { settings: failing() });

    const rollout = await runRollout(
      tenure,
      reboots({ batchSize: 1, steps: [{ action: 'reboot' }, { action: 'power-off' }] }),
    );

    expect([rollout.status, statuses(rollout)]).toEqual(['halted', 'failed skipped skipped']);
    expect(rollout.items[0].error.detail).toContain('The guest hung.');
    expect((await tenure.sim.inventory('machine')).map(({ power }) => power)).toEqual(['on', 'on', 'on']);
    await tenure.idle();
    expect(eventsOf(tenure, 'rollout.halted')).toMatchObject([{ deployment: 'a', rolloutId: rollout.id }]);
  });

  test.each([
    [1, 1, 'failed', 'failed succeeded succeeded'],
    [1, 2, 'halted', 'failed failed skipped'],
    [2, 3, 'failed', 'failed failed failed'],
  ])('with maxFailures %i and %i failures, it ends as %s', async (maxFailures, times, status, items) => {
    const tenure = await startWave(3, { settings: failing(times) });

    const rollout = await runRollout(tenure, reboots({ batchSize: 1, maxFailures }));

    expect([rollout.status, statuses(rollout)]).toEqual([status, items]);
  });

  test('is passed over by a resume, and carried on from only when that is asked for', async () => {
    const tenure = await startWave(3, { settings: failing() });
    const steps = [{ action: 'snapshot', name: 'before' }, { action: 'reboot' }];
    const { id } = await runRollout(tenure, reboots({ batchSize: 1, steps }));

    const rest = await reachRollout(tenure, await tenure.submit(`/rollouts/${id}/resume`));
    const nothingLeft = await tenure.api.post(`/v1/rollouts/${id}/resume`);
    const all = await reachRollout(
      tenure,
      await tenure.submit(`/rollouts/${id}/resume`, { retryFailed: true }),
    );

    expect([rest.status, statuses(rest)]).toEqual(['failed', 'failed succeeded succeeded']);
    expect(nothingLeft.body.code).toBe('wrong-state');
    expect(all).toMatchObject({ status: 'succeeded', counts: { succeeded: 3, failed: 0 } });
    expect(await rebootTasks(tenure)).toHaveLength(4);
    expect((await tenure.deployment('a')).machines[0].snapshots).toHaveLength(1);
  });

  test('that someone has retried themselves is not done a third time', async () => {
    const tenure = await startWave(1, { settings: failing() });
    const { id, items } = await runRollout(tenure, reboots());
    await tenure.retry({ id: items[0].operations[0] });

    const rollout = await reachRollout(
      tenure,
      await tenure.submit(`/rollouts/${id}/resume`, { retryFailed: true }),
    );

    expect(rollout.status).toBe('succeeded');
    expect(await rebootTasks(tenure)).toHaveLength(2);
  });
});

describe('a cancel', () => {
  test('lets what has begun end, begins nothing more, and can be resumed', async () => {
    const tenure = await startWave(3, { endpoint: { concurrency: 1 } });
    const { id } = await tenure.submit(
      '/rollouts',
      reboots({ steps: [{ action: 'reboot' }, { action: 'power-off' }] }),
    );
    await tenure.until(isAtWork(tenure));

    const rollout = await reachRollout(
      tenure,
      await tenure.submit(`/rollouts/${id}/cancel`, { reason: 'Bad patch' }),
    );

    expect([rollout.status, statuses(rollout)]).toEqual(['cancelled', 'cancelled cancelled skipped']);
    expect(rollout.interventions).toMatchObject([{ kind: 'cancelled', actor: 'admin', reason: 'Bad patch' }]);
    expect(await rebootTasks(tenure)).toMatchObject([{ endedAt: expect.any(String) }]);

    expect((await reachRollout(tenure, await tenure.submit(`/rollouts/${id}/resume`))).status).toBe(
      'succeeded',
    );
    expect(await rebootTasks(tenure)).toHaveLength(3);
  });

  test('before its start ends it at once', async () => {
    const tenure = await startWave(1);
    const { id } = await tenure.submit('/rollouts', reboots({ startAt: jan('08 02:00') }));

    const rollout = await tenure.submit(`/rollouts/${id}/cancel`);
    await goTo(tenure, jan('08 03:00'));

    expect([rollout.status, statuses(rollout)]).toEqual(['cancelled', 'skipped']);
    expect(await rebootTasks(tenure)).toEqual([]);
  });

  test('is what stopping its execution comes to', async () => {
    const tenure = await startWave(1);
    const accepted = await tenure.submit('/rollouts', reboots({ startAt: jan('08 02:00') }));
    const { engine } = tenure.service;

    engine.stop(engine.find(Engine.executionArn('rollout', `rollout-${accepted.id}-1`)));
    await tenure.tick();

    expect(await rolloutOf(tenure, accepted)).toMatchObject({
      status: 'cancelled',
      interventions: [{ actor: 'console' }],
    });
  });
});

test('it goes on after the service has died, and repeats nothing', async () => {
  const tenure = await startWave(3);
  const accepted = await tenure.submit('/rollouts', reboots());
  await tenure.until(isAtWork(tenure));

  await tenure.restart();

  expect((await reachRollout(tenure, accepted)).status).toBe('succeeded');
  expect(await rebootTasks(tenure)).toHaveLength(3);
});

test('an execution hands over to a new one before its history is full', async () => {
  const tenure = await startWave(1);
  const accepted = await tenure.submit('/rollouts', reboots({ startAt: jan('07 12:00') }));
  const ticket = { rolloutId: accepted.id, looks: MOST_LOOKS };

  const result = await tenure.service.invoke('admit', {
    rollout: { ticket },
    execution: `rollout-${accepted.id}-1`,
  });

  expect(result.why).toBe('handed-over');
  expect((await reachRollout(tenure, accepted)).status).toBe('succeeded');
  await tenure.idle();
  expect(tenure.service.engine.find(Engine.executionArn('rollout', `rollout-${accepted.id}-2`)).status).toBe(
    'SUCCEEDED',
  );
});

test('an execution that a person starts says how to start a rollout', async () => {
  const tenure = await startWave(0);

  const execution = tenure.service.engine.start('rollout', 'by-hand', JSON.stringify(reboots()));
  await tenure.until(() => execution.status !== 'RUNNING');

  expect(execution).toMatchObject({
    status: 'FAILED',
    cause: expect.stringContaining('tenure rollout start'),
  });
});
