import { randomBytes } from 'node:crypto';
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { revised, withLease } from '../../functions/rules/revise.ts';
import { linuxServer, startTenure, vApp } from '../support/tenure.ts';
import {
  button,
  confirm,
  dialogOf,
  field,
  letWorkEnd,
  link,
  listedNames,
  openConsole,
  sees,
  useChromium,
} from './browser.ts';
import { busyCompany } from './company.ts';

useChromium();

test('what needs attention is first, and the filters survive a reload and the back button', async () => {
  const { tenure } = await busyCompany();
  const page = await openConsole(tenure);
  await sees(page.getByRole('row', { name: /trial/ }), 'The lease ended at');
  expect(await listedNames(page)).toEqual(['trial', 'reports', 'store', 'shop']);

  await field(page, 'Search').pressSequentially('s');
  await field(page, 'Endpoint').selectOption('vcd');
  expect(new URL(page.url()).search).toBe('?q=s&endpoint=vcd');
  await page.reload();
  await link(page, 'store').waitFor();
  expect(await listedNames(page)).toEqual(['store']);

  await page.goBack();
  await link(page, 'shop').waitFor();
  expect(await listedNames(page)).toEqual(['store', 'shop']);
  await button(page, '1 With drift').click();
  expect(await listedNames(page)).toEqual(['store']);
});

test('several are powered off at once, and a tick outlives neither a search that hides it nor its use', async () => {
  const tenure = await startTenure();
  for (const name of ['web-a', 'web-b', 'db']) await tenure.provision(linuxServer(name));
  const page = await openConsole(tenure);

  await field(page, 'Select this page').check();
  await field(page, 'Search').fill('web-');
  await link(page, 'db').waitFor({ state: 'detached' });
  await field(page, 'Search').fill('');
  await link(page, 'db').waitFor();
  expect(await field(page, 'Select db').isChecked()).toBe(false);
  await button(page, 'Power off').click();
  await button(dialogOf(page), 'Power off').click();
  await confirm(page, 'Done');
  expect(await page.evaluate('document.activeElement.tagName')).toBe('MAIN');
  await letWorkEnd(tenure);

  await sees(page.getByRole('row', { name: /web-b/ }), 'Off');
  expect((await tenure.deployment('db')).machines).toMatchObject([{ power: 'on' }]);
  await field(page, 'Select db').check();
  await sees(page, '1 selected');
});

test('a bulk extension names those that were refused, and sending again extends only those', async () => {
  const tenure = await startTenure({ config: { lease: { maxTerm: '14d' } } });
  await tenure.provision(linuxServer('short', { lease: '2d' }));
  await tenure.provision(linuxServer('long', { lease: '10d' }));
  const page = await openConsole(tenure);

  await field(page, 'Select this page').check();
  await button(page, 'Extend lease').click();
  await button(dialogOf(page), 'Extend lease').click();
  await sees(dialogOf(page).getByRole('alert'), 'long:');
  await sees(page, '1 succeeded');
  await field(page, 'Extend by').fill('3d');
  await button(dialogOf(page), 'Extend lease').click();
  await confirm(page, 'Done');

  await sees(page.getByRole('row', { name: /long/ }), '13 days');
  expect(await page.getByRole('row', { name: /short/ }).textContent()).toContain('9 days');
});

/** One real deployment, and copies of its record, since making each would take minutes. */
async function fleetOf(count) {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('app-1', { lease: '20d' }));
  const { deployments } = openStore(tenure.service.table, tenure.clock);
  const record = await deployments.get('app-1');
  const tomorrow = new Date(tenure.clock.time + 86_400_000).toISOString();
  for (let number = 2; number <= count; number++) {
    const copy = revised(record, {
      name: `app-${number}`,
      listed: undefined,
      id: randomBytes(12).toString('hex'),
      desired: { tags: { cell: `c${number % 100}` } },
    });
    await deployments.replace(copy.name, () =>
      number === count ? withLease(copy, { expiresAt: tomorrow }) : copy,
    );
  }
  await tenure.tick();
  return tenure;
}

test('the first screen of a large fleet takes four requests, and a search is exact', async () => {
  const tenure = await fleetOf(400);
  const page = await openConsole(tenure, { at: '/disks' });
  // With polling stopped, the count cannot depend on how slow this machine is.
  await page.addInitScript('window.setInterval = () => 0');
  const requests = [];
  page.on('request', (request) => requests.push(...(/\/v1\/\w+/.exec(request.url()) ?? [])));

  await page.goto('/');
  const firstPage = await listedNames(page);
  expect(firstPage).toHaveLength(50);
  expect(firstPage.slice(0, 3)).toEqual(['app-400', 'app-1', 'app-10']);
  expect(requests.sort()).toEqual(['/v1/deployments', '/v1/me', '/v1/pause', '/v1/summary']);

  await button(page, 'Next page').click();
  await sees(page, '51–100 of 400');
  await field(page, 'Search').fill('cell=c7');
  await sees(page.getByRole('row', { name: /app-307/ }), 'Tag cell=c7');
  expect(await listedNames(page)).toEqual(['app-107', 'app-207', 'app-307', 'app-7']);

  await field(page, 'Search').fill('app-1');
  await link(page, 'app-1').waitFor();
  await field(page, 'Select this page').check();
  await button(page, 'Select all pages').click();
  await sees(page, '111 selected');
  await button(page, 'Power off').click();
  await sees(dialogOf(page), 'And 99 more');
  expect(await dialogOf(page).evaluate((dialog) => dialog.scrollHeight - dialog.clientHeight)).toBe(0);
});

test('owners land on their own, and the way back keeps the filter and the ticks', async () => {
  const tenure = await startTenure();
  for (const name of ['mine', 'theirs']) await tenure.provision(vApp([`${name}-db`], { name }));
  await tenure.api.patch('/v1/deployments/theirs', { owner: 'someone' });
  const [address] = (await tenure.deployment('theirs')).machines[0].addresses;
  await tenure.succeed('theirs', { action: 'power-off' });
  const page = await openConsole(tenure);
  expect(await listedNames(page)).toEqual(['mine']);

  await field(page, 'Search').fill(address);
  await sees(page, `Address ${address} of theirs-db`);
  await field(page, 'Select theirs').check();
  await link(page, 'theirs').click();
  await page.getByRole('main').getByRole('link', { name: 'Fleet' }).click();

  expect(await listedNames(page)).toEqual(['theirs']);
  await sees(page, '1 selected');

  await link(page, 'Schedules').click();
  await sees(page, 'No schedules yet');
  await page.goBack();
  expect(await field(page, 'Select theirs').isChecked()).toBe(false);
});
