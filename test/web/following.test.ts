// What a person starts is followed to its end.
import { startQuickly } from '../support/platforms.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { linuxServer, vApp } from '../support/tenure.ts';
import { officeHours } from '../support/timekeeping.ts';
import {
  button,
  card,
  confirm,
  dialogOf,
  field,
  letWorkEnd,
  link,
  openConsole,
  sees,
  seesStatus,
  useChromium,
} from './browser.ts';
import { expectNoFlaws } from './flaws.ts';

useChromium();

const corner = (page) => page.getByRole('status', { name: 'Your requests' });
const noRoom = { kind: 'PowerOn', do: 'fail', times: 100, message: 'No host has room.' };
const LONG = 'customer-portal-staging-for-the-spring-campaign';

async function powerOnAll(page) {
  await field(page, 'Select this page').check();
  await button(page, 'Power on').click();
}

test('a bulk action shows how each ended, and its failure outlives a reload until it is dismissed', async () => {
  const tenure = await startQuickly();
  for (const spec of [vApp(['a'], { name: 'blog' }), linuxServer(LONG)]) {
    await tenure.provision(spec);
    await tenure.succeed(spec.name, { action: 'power-off' });
  }
  await tenure.sim.set({ taskFaults: [noRoom] });
  const page = await openConsole(tenure);

  await powerOnAll(page);
  await button(dialogOf(page), 'Power on').click();
  await sees(dialogOf(page), '2 under way');
  await letWorkEnd(tenure);
  await sees(dialogOf(page), '1 succeeded, 1 failed');
  await expectNoFlaws(page, 'bulk-outcomes');

  await confirm(page, 'Done');
  await expectNoFlaws(page, 'bulk-followed');

  await page.reload();
  await sees(corner(page), '1 succeeded, 1 failed');
  await button(corner(page), 'Details').click();
  await sees(dialogOf(page).getByRole('listitem').first(), 'No host has room.');
  await confirm(page, 'Close');
  await button(corner(page), 'Dismiss').click();
  await page.reload();
  await link(page, 'blog').waitFor();
  expect(await corner(page).innerText()).toBe('');
});

test('a bulk action warns of an approval and of an enforced schedule, and never asks an approver twice', async () => {
  const { tenure, tokens } = await startCompany({ web: { approvals: ['power-off'] } });
  await tenure.api.put('/v1/schedules/office', { ...officeHours, enforce: true });
  await tenure.provision(webShop({ schedule: 'office' }));
  const page = await openConsole(tenure, { token: tokens.operator });

  for (const warning of ['1 will wait for an approver', '1 already waiting for an approver']) {
    await field(page, 'Select this page').check();
    await button(page, 'Power off').click();
    await sees(dialogOf(page), warning);
    await sees(dialogOf(page), '1 on an enforced schedule');
    await expectNoFlaws(page, 'bulk-warnings');
    await button(dialogOf(page), 'Power off').click();
    await sees(dialogOf(page), '1 awaiting approval');
    await confirm(page, 'Done');
    await button(corner(page), 'Dismiss').click();
  }

  expect((await tenure.deployment()).pending).toHaveLength(1);
});

test('a failure stays in the corner through later requests and a reload, until it is retried', async () => {
  const tenure = await startQuickly();
  await tenure.provision(linuxServer('shop', { lease: '2d' }));
  await tenure.succeed('shop', { action: 'power-off' });
  await tenure.sim.set({ taskFaults: [noRoom] });
  const page = await openConsole(tenure, { at: '/deployments/shop' });

  await button(page, 'Power on').click();
  await confirm(page, 'Power on');
  await letWorkEnd(tenure);
  for (const days of [9, 16, 23]) {
    await button(page, 'Extend by 7 days').click();
    await sees(card(page, 'Lease'), `${days} days left`);
  }
  await page.goto('/schedules');
  await sees(corner(page), 'No host has room.');

  await tenure.sim.set({ taskFaults: [] });
  await link(corner(page), 'Power on: shop').click();
  await button(page, 'Retry').click();
  await confirm(page, 'Retry');
  await letWorkEnd(tenure);
  await seesStatus(page, 'Succeeded');
  await link(page, 'Schedules').click();
  await corner(page).getByText('No host has room.').waitFor({ state: 'detached' });
});

test('a kept disk’s deletion shows its own steps and events, and no machines', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 9, keep: true }] }]));
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const [disk] = (await tenure.api.get('/v1/disks')).body.items;
  const { id } = await tenure.finish((await tenure.api.delete(`/v1/disks/${disk.id}`)).body);

  const page = await openConsole(tenure, { at: `/operations/${id}` });

  await card(page, 'Events').getByRole('listitem').first().waitFor();
  expect(await card(page, 'Steps').getByRole('listitem').allTextContents()).toEqual([
    'Wait its turn',
    'Look at the disk',
    'Delete the disk',
    'Confirm absence',
    'Write receipt',
  ]);
  expect(await page.getByRole('alert').count()).toBe(0);
  await expectNoFlaws(page, 'disk-deleted');
});
