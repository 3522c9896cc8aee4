import { readFileSync } from 'node:fs';
import { hoursOn, priced } from '../cost/support.ts';
import { startCompany } from '../support/teams.ts';
import { vApp } from '../support/tenure.ts';
import { button, card, confirm, field, letWorkEnd, openConsole, sees, useChromium } from './browser.ts';

useChromium();

test('an operator sees their own team’s cost, downloads it, and ends some waste', async () => {
  const { tenure, tokens } = await startCompany(priced);
  const machines = [{ name: 'web', cpus: 2, memoryMb: 4096 }];
  await tenure.provision(vApp(machines, { team: 'web', tags: { env: '=dev' } }));
  await tenure.provision(vApp(machines, { name: 'theirs', team: 'data' }));
  await tenure.succeed('lab', { action: 'snapshot', name: 'before' });
  await hoursOn(tenure, 40 * 24);
  const page = await openConsole(tenure, { at: '/cost', token: tokens.operator });

  // January has 591 of its hours, at 2.40 for the machine and 0.16 for its disk.
  await page.getByRole('img', { name: /^Jan 2030\. web: 1,51[23]\.\d\d EUR$/ }).waitFor();
  await sees(card(page, 'Waste'), 'lab / before');
  expect(await page.locator('main').innerText()).not.toMatch(/theirs|\bdata\b/);

  await field(page, 'Group by').selectOption('Tag');
  await field(page, 'Tag’s key').fill('env');
  await sees(card(page, 'Usage'), '=dev');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download CSV of usage').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(
    /tag:env,from,to,machineHours.*\r\n'=dev,2030-01-01T.*\r\n'=dev,2030-02-01T/,
  );

  await button(card(page, 'Waste'), 'Delete snapshot').click();
  await confirm(page, 'Delete snapshot');
  await letWorkEnd(tenure);
  await button(page, 'Look again').click();
  await card(page, 'Waste').getByText('lab / before').waitFor({ state: 'detached' });
  expect((await tenure.api.get('/v1/snapshots')).body.items).toEqual([]);
});

test('a machine that has been started since the list was made is not offered for destroying', async () => {
  const { tenure, tokens } = await startCompany(priced);
  await tenure.provision(vApp(['web'], { team: 'web' }));
  await tenure.succeed('lab', { action: 'power-off' });
  await hoursOn(tenure, 31 * 24);
  const page = await openConsole(tenure, { at: '/cost', token: tokens.operator });
  await sees(card(page, 'Waste'), 'Off for a month');

  await tenure.succeed('lab', { action: 'power-on' });
  await button(card(page, 'Waste'), 'Destroy').click();

  await sees(card(page, 'Waste'), 'web has been started');
});
