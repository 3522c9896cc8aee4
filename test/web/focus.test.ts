import { startCompany } from '../support/teams.ts';
import { vApp } from '../support/tenure.ts';
import { button, choose, confirm, field, letWorkEnd, openConsole, sees, useChromium } from './browser.ts';

useChromium();

test('Escape closes a menu in one press, attach offers only the disk’s team’s machines, and the focus stays on the page', async () => {
  const { tenure } = await startCompany();
  await tenure.provision(
    vApp([{ name: 'db-1', disks: [{ name: 'orders', sizeGb: 5, keep: true }] }], {
      name: 'old',
      team: 'web',
    }),
  );
  await tenure.succeed('old', { action: 'destroy' });
  await tenure.provision(vApp(['db-2'], { name: 'ours', team: 'web' }));
  await tenure.provision(vApp(['db-3'], { name: 'theirs', team: 'data' }));
  const page = await openConsole(tenure, { at: '/disks' });
  const menu = 'Actions on the disk orders';

  await button(page, menu).click();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Escape');
  expect(await button(page, menu).getAttribute('aria-expanded')).toBe('false');

  await choose(page, menu, 'Attach to a machine');
  await field(page, 'Machine').selectOption('ours / db-2');
  expect(await page.getByRole('option').allTextContents()).toEqual(['Choose…', 'ours / db-2']);
  await confirm(page, 'Attach disk');
  await letWorkEnd(tenure);
  await sees(page, 'No kept disks');
  expect(await page.evaluate('document.activeElement.tagName')).toBe('MAIN');
});
