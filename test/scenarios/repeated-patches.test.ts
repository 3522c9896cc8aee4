import { startTenure } from '../support/tenure.ts';

const address = '/v1/deployments/shop';

test('a repeated patch restarts no lease, though the first has changed the version that both ask for', async () => {
  const tenure = await startTenure();
  const { version } = await tenure.provision();
  const send = (lease) =>
    tenure.api.patch(address, { lease }, { 'idempotency-key': 'one', 'if-match': version });
  const first = await send('14d');
  await tenure.skip(30);

  const again = await send('14d');

  expect([again.status, again.body.lease.expiresAt]).toEqual([200, first.body.lease.expiresAt]);
  expect((await send('30d')).body.code).toBe('idempotency-key-reused');
});

test('a late repeat does not lift the protection that someone has set since', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  const unprotect = (key) => tenure.api.patch(address, { protected: false }, { 'idempotency-key': key });
  await unprotect('one');
  await tenure.api.patch(address, { protected: true });

  expect((await unprotect('one')).body.protected).toBe(true);
  expect((await unprotect('two')).body.protected).toBe(false);
});
