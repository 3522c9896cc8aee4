import { forThePage } from '../../web/words/sentences.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

test('the console turns the service’s own advice into something that can be done on the page', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop', { lease: '1h', protected: true }));
  await tenure.until(async () => (await tenure.deployment()).status === 'expired');
  const shown = ({ message, detail = message, remedy }) => forThePage(detail, tenure.clock.time, remedy);

  const expiry = tenure.published.find(({ type }) => type === 'lease.expired');
  expect(shown(expiry)).toMatch(
    /^The lease of shop ended at [^Z]+ after a grace of 7d\. To keep it, extend its lease\.$/,
  );
  expect(shown(await tenure.refusal('shop', { action: 'destroy' }))).toMatch(
    /deletes\. Protection is turned off in the settings of shop\.$/,
  );
  expect(shown(await tenure.refusal('shop', { action: 'power-on' }))).toBe(
    'shop has expired. To keep it, extend its lease.',
  );
});

test('a command in a message that 0.1.0 stored stays whole, with its time', () => {
  const text = 'Try: tenure pause --until 2030-01-07T09:00:00Z';

  expect(forThePage(text, 0)).toBe(text);
});

test.each([
  [
    'what the page cannot do is given as a command',
    'discover',
    'It failed. Look later with: tenure discover --endpoint lab',
  ],
  ['a remedy that a newer service has added is left out', 'reincarnate', 'It failed.'],
])('%s', (_, kind, text) => {
  expect(forThePage('It failed.', 0, { kind, params: { endpoint: 'lab' } })).toBe(text);
});
