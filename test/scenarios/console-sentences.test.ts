import { forThePage } from '../../web/words/sentences.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

test('the console turns the service’s own advice into something that can be done on the page', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop', { lease: '1h', protected: true }));
  await tenure.until(async () => (await tenure.deployment()).status === 'expired');
  const shown = (text) => forThePage(text, tenure.clock.time);

  const expiry = tenure.published.find(({ type }) => type === 'lease.expired');
  expect(shown(expiry.message)).toMatch(/^The lease of shop ended at [^Z]+ after a grace of 7d\.$/);
  expect(shown((await tenure.refusal('shop', { action: 'destroy' })).detail)).toMatch(
    /deletes\. Protection is turned off in the settings of shop\.$/,
  );
  expect(shown((await tenure.refusal('shop', { action: 'power-on' })).detail)).toBe(
    'shop has expired. Extend its lease first.',
  );
});

test('a command that the page has no words for stays whole, with its time', () => {
  const text = 'Try: tenure pause --until 2030-01-07T09:00:00Z';

  expect(forThePage(text, 0)).toBe(text);
});
