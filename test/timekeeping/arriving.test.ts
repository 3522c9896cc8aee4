// Notices that meet a busy, fussy or unreliable way to their recipient.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';
import { startQuickly } from '../support/platforms.ts';
import { linuxServer } from '../support/tenure.ts';
import { eventsOf, goTo, jan, receiver } from '../support/timekeeping.ts';

const events = ['deployment.updated'];

function stored(value) {
  const file = path.join(temporaryFolder(), 'secret.json');
  writeFileSync(file, JSON.stringify(value));
  return { file };
}

async function startWith(...notify) {
  const tenure = await startQuickly({}, { config: { notify, lease: { grace: '1d' } } });
  await tenure.provision(linuxServer('shop', { lease: '1h' }));
  return tenure;
}

async function causeEvent(tenure, number = 1) {
  await tenure.api.patch('/v1/deployments/shop', { tags: { number } });
  await tenure.service.backgroundDone();
  return tenure.published.at(-1);
}

test('what the bus repeats, at once or a day later, is sent once, and is forgotten in the end', async () => {
  const hook = await receiver();
  const tenure = await startWith({ webhook: hook.url, events });
  const event = { ...(await causeEvent(tenure)), id: 'repeated' };
  const key = { pk: 'delivery#repeated', sk: 'delivery' };

  for (const time of ['07 10:00', '08 10:00']) {
    await goTo(tenure, jan(time));
    await Promise.all([1, 2, 3].map(() => tenure.service.invoke('notify', event)));
  }

  expect(hook.requests.filter(({ headers }) => headers['webhook-id'] === 'repeated')).toHaveLength(1);
  expect(await tenure.service.table.get(key)).toBeDefined();
  await goTo(tenure, jan('10 10:05'));
  expect(await tenure.service.table.get(key)).toBeUndefined();
});

test('Retry-After holds back every event to that recipient, and all arrive afterwards', async () => {
  const hook = Object.assign(await receiver(), { status: 429, headers: { 'retry-after': '1200' } });
  const tenure = await startWith({ webhook: hook.url, events });
  await causeEvent(tenure, 1);
  Object.assign(hook, { status: 200, headers: {} });
  await causeEvent(tenure, 2);

  await goTo(tenure, jan('07 09:19'));
  expect(hook.requests.map(({ status }) => status)).toEqual([429]);
  await goTo(tenure, jan('07 09:30'));
  expect(hook.requests.map(({ status }) => status)).toEqual([429, 200, 200]);
});

test('a burst to a chat waits its turns, and what finds none arrives at later ticks, once each', async () => {
  const chat = await receiver();
  const tenure = await startWith({ slack: chat.url, events });
  const event = await causeEvent(tenure);
  const waits = [];
  tenure.clock.sleep = async (milliseconds) => waits.push(milliseconds);

  await Promise.all(
    Array.from({ length: 40 }, (_, id) =>
      tenure.service.invoke('notify', { ...event, id: `${id}`, message: `${id}` }),
    ),
  );

  const gaps = waits.sort((a, b) => a - b).map((wait, index) => wait - (waits[index - 1] ?? -Infinity));
  expect([chat.requests.length, Math.min(...gaps) > 1000]).toEqual([1 + waits.length, true]);
  expect(waits.length).toBeLessThan(20);
  for (const minute of [2, 3, 4, 5]) await goTo(tenure, jan(`07 09:0${minute}`));
  expect([chat.requests.length, new Set(chat.requests.map(({ body }) => body)).size]).toEqual([41, 41]);
});

describe('a chat’s 202', () => {
  const expiry = ['lease.expired'];
  const destroyAt = async (tenure) => (await tenure.deployment()).lease.destroyAt;

  test('starts no grace while another channel could confirm the notice', async () => {
    const chat = Object.assign(await receiver(), { status: 202 });
    const hook = Object.assign(await receiver(), { status: 503 });
    const tenure = await startWith(
      { teams: chat.url, events: expiry },
      { webhook: hook.url, events: expiry },
    );

    for (const time of ['07 11:00', '09 11:00']) await goTo(tenure, jan(time));
    expect([await destroyAt(tenure), eventsOf(tenure, 'lease.held').length]).toEqual([null, 1]);

    hook.status = 200;
    await goTo(tenure, jan('09 12:00'));
    expect([await destroyAt(tenure), chat.requests.length]).toEqual([
      expect.stringMatching(/^2030-01-10T12:00/),
      1,
    ]);
  });

  test('starts it where there is no other', async () => {
    const chat = Object.assign(await receiver(), { status: 202 });
    const tenure = await startWith({ teams: chat.url, events: expiry });

    await goTo(tenure, jan('07 11:00'));

    expect(await destroyAt(tenure)).toMatch(/^2030-01-08T11:0/);
  });
});

test('doctor sends a test on each channel, with its headers, and shows no header’s value', async () => {
  const [hook, chat, broken] = [await receiver(), await receiver(), await receiver()];
  [chat.status, broken.status] = [202, 404];
  const tenure = await startWith(
    { webhook: `${hook.url}/a`, events, headers: stored({ Authorization: 'Bearer hush\n' }) },
    { webhook: `${hook.url}/b`, events, headers: stored({ Authorization: 'hush\r\nX-More: 1' }) },
    { webhook: `${hook.url}/c`, events, headers: stored({ 'Webhook-Signature': 'hush' }) },
    { teams: chat.url, events },
    { slack: broken.url, events },
  );

  const { code, out } = await tenureCommand(tenure, ['doctor', '--notices']);
  await goTo(tenure, jan('07 09:30'));

  expect([
    code,
    ...out
      .trim()
      .replaceAll(/ to 127[\d.:]+:/g, ':')
      .split('\n'),
  ]).toEqual([
    1,
    '✓ webhook: it was delivered.',
    '✗ webhook: its headers must be such as {"Authorization": "Bearer …"}, each one line of ASCII.',
    '✗ webhook: its headers must leave out Webhook-Signature, which Tenure sets.',
    '? teams: it answered 202, and can still fail. Look for the message in the chat.',
    '✗ slack: it answered 404.',
  ]);
  expect(hook.requests).toMatchObject([{ path: '/a', headers: { authorization: 'Bearer hush' } }]);
  expect(broken.requests).toMatchObject([{ body: expect.stringContaining('Tenure: a test notice') }]);
  expect(JSON.stringify([tenure.log, tenure.published])).not.toContain('hush');
});
