// An operation's request can hold passwords, and is kept only while something may need it.
import { readSpec } from '../../files/spec.ts';
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { reachRollout, rolloutOf } from '../rollouts/support.ts';
import { startQuickly } from '../support/platforms.ts';
import { linuxServer } from '../support/tenure.ts';
import { goTo } from '../support/timekeeping.ts';

const daysLater = (tenure, days) =>
  goTo(tenure, new Date(tenure.clock.time + days * 86_400_000).toISOString());
const storeOf = (tenure) => openStore(tenure.service.table, tenure.clock);
const isKept = async (tenure, { id }) => (await storeOf(tenure).operations.get(id)).payload !== undefined;

test('a request goes after 30 days, and the operation, the trail, the spec and its Idempotency-Key stay', async () => {
  const tenure = await startQuickly();
  const spec = linuxServer('shop', { catalog: { item: 'Linux Server', inputs: { cpuCount: 2 } } });
  const send = (body) => tenure.api.post('/v1/deployments', body, { 'idempotency-key': 'one' });
  const provision = await tenure.finish((await send(spec)).body);
  const read = async (part) => (await tenure.api.get(`/v1/deployments/shop/${part}`)).body;
  const [exported, { items: trail }] = [await read('spec'), await read('events')];

  await daysLater(tenure, 29);
  expect(await isKept(tenure, provision)).toBe(true);
  await daysLater(tenure, 2);
  expect(await isKept(tenure, provision)).toBe(false);

  expect([await tenure.operation(provision.id), await read('spec')]).toEqual([provision, exported]);
  expect((await read('events')).items).toEqual(expect.arrayContaining(trail));
  expect((await send(spec)).body.id).toBe(provision.id);
  expect((await send(linuxServer())).body.code).toBe('idempotency-key-reused');
  await tenure.succeed('shop', { action: 'destroy' });
});

test('a request that can be retried stays until its retry has ended', async () => {
  const tenure = await startQuickly();
  await tenure.provision();
  const asked = await tenure.ask('shop', { action: 'power-off' });
  const queued = await tenure.ask('shop', { action: 'add-disk', name: 'data', sizeGb: 5 });
  await tenure.submit(`/operations/${queued.id}/cancel`);
  await tenure.finish(asked);

  await daysLater(tenure, 31);
  expect([await isKept(tenure, asked), await isKept(tenure, queued)]).toEqual([false, true]);
  expect((await tenure.retry(queued)).status).toBe('succeeded');

  await daysLater(tenure, 31);
  expect([await isKept(tenure, queued), (await tenure.operation(queued.id)).retryable]).toEqual([
    false,
    false,
  ]);
  expect((await tenure.api.post(`/v1/operations/${queued.id}/retry`)).body.detail).toMatch(/no longer kept/);
});

test('the parts of a long request go with it', async () => {
  const tenure = await startQuickly();
  const spec = readSpec('examples/azure.yaml').value;
  spec.template.content.metadata = { notes: 'x'.repeat(400_000) };
  const provision = await tenure.finish(await tenure.submit('/deployments', spec));
  const { payload: parts } = await storeOf(tenure).operations.get(provision.id);
  const found = () => Promise.all(parts.map(async (id) => !!(await storeOf(tenure).parts.get(id))));
  expect(new Set(await found())).toEqual(new Set([true]));

  await daysLater(tenure, 31);

  expect(new Set(await found())).toEqual(new Set([false]));
  expect((await tenure.api.put(`/v1/deployments/${spec.name}`, spec)).body.changes).toEqual([]);
});

test('a rollout’s steps go 30 days after its last end, and its record and its Idempotency-Key stay', async () => {
  const tenure = await startQuickly();
  await tenure.provision();
  const startAt = new Date(tenure.clock.time + 90 * 86_400_000).toISOString();
  const request = { select: { names: ['shop'] }, steps: [{ action: 'reboot' }], batchSize: 1, startAt };
  const send = (body) => tenure.api.post('/v1/rollouts', body, { 'idempotency-key': 'one' });
  const { body: rollout } = await send(request);
  const ask = (what) => tenure.api.post(`/v1/rollouts/${rollout.id}/${what}`, {});
  const hasSteps = async () => (await storeOf(tenure).rollouts.get(rollout.id)).requests !== undefined;

  await ask('cancel');
  await daysLater(tenure, 29);
  expect((await ask('resume')).body.status).toBe('scheduled');
  await ask('cancel');
  const ended = await reachRollout(tenure, rollout);
  await daysLater(tenure, 29);
  expect(await hasSteps()).toBe(true);
  await daysLater(tenure, 2);

  expect([await hasSteps(), await rolloutOf(tenure, rollout)]).toEqual([false, ended]);
  expect((await ask('resume')).body.detail).toMatch(/no longer kept. Start a new one/);
  expect((await send(request)).body.id).toBe(rollout.id);
  expect((await send({ ...request, batchSize: 2 })).body.code).toBe('idempotency-key-reused');
});
