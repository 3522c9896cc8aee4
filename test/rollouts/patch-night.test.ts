// The unattended night of docs/guides/patch-night.md, with the guide's own rollout and hook.
import { parse } from 'yaml';
import { callBack, startWithHook } from '../hooks/support.ts';
import { blocksIn } from '../support/docs.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { reachRollout, statuses } from './support.ts';

const [rollout, { hooks }] = blocksIn('docs/guides/patch-night.md', 'yaml').map((text) => parse(text));

test('the hook patches between the snapshot and the reboot, and its stop halts the rollout', async () => {
  const [{ on, select, timeout }] = hooks;
  const { tenure, hook } = await startWithHook(on, () => ({ statusCode: 202 }), {
    hook: { select, timeout },
  });
  for (const name of ['a', 'b', 'c']) await tenure.provision(linuxServer(name, select));
  const accepted = await tenure.submit('/rollouts', { ...rollout, batchSize: 1 });

  for (const [index, outcome] of ['continue', 'stop'].entries()) {
    await tenure.until(() => hook.calls[index]);
    const { deployment, operation, callbackUrl } = hook.calls[index];
    expect(operation.reason).toBe(rollout.reason);
    expect(deployment.machines[0].addresses).toHaveLength(1);
    expect((await tenure.api.get(`/v1/snapshots?deployment=${deployment.name}`)).body.items).toHaveLength(1);
    expect(await callBack(callbackUrl, { outcome })).toBe(200);
  }

  const ended = await reachRollout(tenure, accepted);
  expect([ended.status, statuses(ended)]).toEqual(['halted', 'succeeded failed skipped']);
});

test('the dry run names a machine that is off, unless an earlier step starts it', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('a', rollout.select));
  await tenure.succeed('a', { action: 'power-off' });
  const planOf = async (steps) =>
    (await tenure.api.post('/v1/rollouts?dryRun=true', { ...rollout, steps })).body.items;

  expect(await planOf(rollout.steps)).toMatchObject([{ obstacle: expect.stringContaining('is off') }]);
  expect(await planOf([{ action: 'power-on' }, ...rollout.steps])).toMatchObject([{ obstacle: null }]);
});
