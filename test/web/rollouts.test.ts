import { reachRollout, rebootTasks, startWave } from '../rollouts/support.ts';
import { eventsOf, powerOf } from '../support/timekeeping.ts';
import {
  button,
  card,
  confirm,
  dialogOf,
  field,
  letWorkEnd,
  openConsole,
  sees,
  useChromium,
} from './browser.ts';

useChromium();

test('ticked deployments are rolled out to, and a rollout that halts is resumed from its page', async () => {
  const tenure = await startWave(2, {
    settings: { taskFaults: [{ kind: 'Reboot', do: 'fail', message: 'The guest hung.' }] },
  });
  const page = await openConsole(tenure);

  await field(page, 'Select this page').check();
  await button(page, 'Roll out').click();
  await field(dialogOf(page), 'Take a snapshot of every machine first').check();
  await field(dialogOf(page), 'Deployments at a time').fill('1');
  await confirm(page, 'Start the rollout');
  const rollout = { id: page.url().split('/').at(-1) };
  await reachRollout(tenure, rollout);
  await sees(page.getByRole('row', { name: /^a/ }), 'The guest hung.');
  await sees(page.getByRole('row', { name: /^b/ }), 'Skipped');
  await page.goto('/');
  await sees(page.getByRole('status', { name: 'Your requests' }), 'Halted');
  await page.getByRole('link', { name: /^Rollout: / }).click();

  await button(page, 'Retry and resume').click();
  await confirm(page, 'Retry and resume');
  await reachRollout(tenure, rollout);

  await sees(page, '2 of 2 succeeded');
  expect(await rebootTasks(tenure)).toHaveLength(3);
  expect((await tenure.api.get('/v1/snapshots')).body.items).toMatchObject([
    { name: 'before' },
    { name: 'before' },
  ]);
});

test('a freeze is booked, shown above the page, overridden with a reason, and ended', async () => {
  const tenure = await startWave(1);
  const page = await openConsole(tenure, { at: '/admin/freezes' });
  async function powerOff() {
    await button(page, 'Power off').click();
    await button(dialogOf(page), 'Power off').click();
  }

  await button(page, 'Book a freeze').click();
  await field(dialogOf(page), 'Reason').fill('Year end');
  await confirm(page, 'Book a freeze');
  await page.getByRole('link', { name: 'Fleet', exact: true }).click();
  await sees(card(page, 'Freezes'), 'Changes to everything are frozen');
  await field(page, 'Select this page').check();
  await powerOff();
  await sees(dialogOf(page), 'admin has frozen changes: Year end.');
  await confirm(page, 'Cancel');

  await button(page, 'Override').click();
  await field(dialogOf(page), 'Reason').fill('Outage');
  await confirm(page, 'Override the freeze');
  await powerOff();
  await confirm(page, 'Done');
  await letWorkEnd(tenure);
  expect([await powerOf(tenure), eventsOf(tenure, 'freeze.overridden')]).toMatchObject([
    'off',
    [{ reason: 'Outage' }],
  ]);

  await page.getByRole('link', { name: 'Admin', exact: true }).click();
  await button(page, 'End now').click();
  await confirm(page, 'End now');
  await card(page, 'Freezes').waitFor({ state: 'detached' });
});
