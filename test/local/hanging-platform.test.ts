import { axiosTransport } from '../../functions/platforms/transport.ts';
import { Ticker } from '../../local/ticker.ts';
import { afterTest } from '../support/cleanup.ts';
import { eventually } from '../support/programs.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

const HOUR = 3_600_000;

/** Tenure is stopped, its deployments are due a refresh, and the platform answers nothing until `answer` is called. */
async function afterAnOutage(names) {
  const held = [];
  let hangs = false;
  const transportFor = (endpoint) => async (request) => {
    if (hangs) await new Promise((resolve) => held.push(resolve));
    return axiosTransport(endpoint)(request);
  };
  const tenure = await startTenure({
    onDisk: true,
    endpoint: { concurrency: 1 },
    adjustHost: (host) => ({ ...host, transportFor }),
  });
  for (const name of names) await tenure.provision(linuxServer(name));
  await tenure.tick();
  await tenure.service.close();
  tenure.clock.jumpTo(tenure.clock.time + 2 * HOUR);
  hangs = true;
  const answer = () => held.forEach((resolve) => resolve());
  afterTest(() => ((hangs = false), answer()));
  return { tenure, held, answer, recover: () => (hangs = false) };
}

test('tenure local starts and answers although a platform hangs', async () => {
  const { tenure, held } = await afterAnOutage(['shop']);

  await tenure.start();

  await eventually(() => held.length > 0);
  expect((await tenure.deployment()).status).toBe('ready');
});

test('it stops after the request under way, and calls no deployment stale for having been skipped', async () => {
  const { tenure, held, answer, recover } = await afterAnOutage(['a', 'b', 'c']);
  await tenure.start();
  await eventually(() => held.length > 0);

  const closed = tenure.service.close();
  answer();
  await closed;

  expect(held).toHaveLength(1);
  recover();
  await tenure.start();
  await tenure.tick();
  expect(tenure.published.map(({ type }) => type)).not.toContain('deployment.stale');
});

test('ticks do not pile up behind a slow one', async () => {
  const running = [];
  const ticker = new Ticker(() => new Promise((resolve) => running.push(resolve)));
  const slow = ticker.tick();
  await eventually(() => running.length === 1);

  const later = [ticker.tick(), ticker.tick(), ticker.tick()];
  running[0]('slow');
  await eventually(() => running.length === 2);
  running[1]('next');

  expect(await Promise.all([slow, ...later])).toEqual(['slow', 'next', 'next', 'next']);
});
