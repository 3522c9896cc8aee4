import { readFileSync, writeFileSync } from 'node:fs';
import { startQuickly } from '../support/platforms.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { goTo, jan } from '../support/timekeeping.ts';

const passwordLogins = (tenure) => tenure.sim.requests('POST', '/csp/gateway');

function editCredentials(tenure, edit) {
  const { file } = tenure.sim.config.endpoints.vra8.credentials;
  const original = readFileSync(file, 'utf8');
  writeFileSync(file, edit(original));
  return () => writeFileSync(file, original);
}

test.each([400, 401, 403])(
  'a wrong password (%i) says so, and is not retried into a lock-out',
  async (wrongPasswordStatus) => {
    const tenure = await startTenure({ settings: { vra8: { wrongPasswordStatus } } });
    const restore = editCredentials(tenure, (text) => text.replace('simulated-password', 'wrong'));
    const attempt = (index) => tenure.api.post('/v1/deployments', linuxServer(`app-${index}`));

    const answers = await Promise.all([1, 2, 3, 4, 5, 6].map(attempt));
    await tenure.restart();
    answers.push(await attempt(7));

    for (const { body } of answers) {
      expect(body).toMatchObject({
        code: 'login-refused',
        detail: expect.stringContaining('refused the password of svc-tenure'),
      });
    }
    expect(await passwordLogins(tenure)).toHaveLength(1);
    restore();
    await tenure.provision();
  },
);

test('credentials of the wrong shape say what is expected, and not what was given', async () => {
  const tenure = await startTenure();
  editCredentials(tenure, () => '{"user": "svc-tenure", "pass": "hunter2"}');

  const { body } = await tenure.api.post('/v1/deployments', linuxServer());

  expect(body).toMatchObject({
    code: 'endpoint-misconfigured',
    detail: expect.stringContaining('{username, password'),
  });
  expect(body.detail).not.toContain('hunter2');
});

test.each([401, 404])(
  'a token that lapsed (%i) is renewed, and the deployment is not taken for gone',
  async (lapsedTokenStatus) => {
    const tenure = await startTenure({ settings: { vra8: { lapsedTokenStatus } } });
    await tenure.provision();
    await tenure.skip(26);

    const destroy = await tenure.succeed('shop', { action: 'destroy' });

    expect(destroy.receipt.map(({ outcome }) => outcome)).toEqual(['deleted', 'deleted', 'deleted']);
    expect(await passwordLogins(tenure)).toHaveLength(1);
    expect(await tenure.sim.requests('POST', '/iaas/api/login')).toHaveLength(2);
  },
);

test('after 90 days the password buys a new refresh token', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  await tenure.skip(91 * 24 * 60);

  await tenure.succeed('shop', { action: 'refresh' });

  expect(await passwordLogins(tenure)).toHaveLength(2);
});

test('a login that fails in the middle of a long request does not lose the request', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ do: 'slow', ms: 45 * 60_000 }] } });
  const provision = await tenure.submit('/deployments', linuxServer());
  await tenure.idle();
  await tenure.sim.set({ faults: [{ path: '/login', do: 'lose-request', times: 3 }] });

  await tenure.skip(50);

  expect((await tenure.finish(provision)).status).toBe('succeeded');
  expect(await tenure.sim.tasks()).toEqual(['Create']);
});

test('a function whose own token and the shared one have both lapsed logs in again', async () => {
  const tenure = await startQuickly();
  await tenure.provision(linuxServer('shop', { lease: { term: '2d', grace: '0m' } }));
  await goTo(tenure, jan('10 09:00'));
  await goTo(tenure, jan('12 09:00'));

  expect((await tenure.provision(linuxServer('other'))).status).toBe('ready');
});
