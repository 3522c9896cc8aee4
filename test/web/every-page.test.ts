// With TENURE_SCREENSHOTS=folder, this also saves a picture of all that it checks.
import path from 'node:path';
import axe from 'axe-core';
import { button, choose, dialogOf, field, openConsole, PHONE, sees, useChromium, WIDE } from './browser.ts';
import { busyCompany } from './company.ts';

useChromium();

const looks = [
  ['light', 'wide', WIDE],
  ['dark', 'wide', WIDE],
  ['light', 'phone', PHONE],
  ['dark', 'phone', PHONE],
];

async function flawsOf(page, name) {
  const flaws = [];
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  await page.evaluate(axe.source);
  for (const [colorScheme, width, viewport] of looks) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const where = `${name}-${width}-${colorScheme}`;
    const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"], preload: false })');
    for (const { id, nodes } of violations) flaws.push(`${where}: ${id} in ${nodes[0].html}`);
    if (await page.evaluate('document.documentElement.scrollWidth > innerWidth'))
      flaws.push(`${where}: scrolls sideways`);
    const folder = process.env.TENURE_SCREENSHOTS;
    const fullPage = (await dialogOf(page).count()) === 0;
    if (folder)
      await page.screenshot({ path: path.join(folder, `${where}.png`), fullPage, caret: 'initial' });
  }
  return flaws;
}

test('axe finds no violation and nothing scrolls sideways: every page, in both themes and at both widths', async () => {
  const { tenure, pages, forms } = await busyCompany();
  const page = await openConsole(tenure);
  const flaws = [];
  const check = async (name, text) => {
    await sees(page, text);
    flaws.push(...(await flawsOf(page, name)));
  };

  for (const [name, [address, text]] of Object.entries({ ...pages, ...forms })) {
    await page.goto(address);
    await check(name, text);
  }
  await page.goto('/new-schedule');
  await check('new-schedule', 'hours saved');

  await page.goto('/new-custom');
  await field(page, 'Name').fill('farm');
  await field(page, 'Made from').selectOption('Web Farm');
  await check('new-from-catalog', 'Administrator password');
  await field(page, 'Made from').selectOption('Machines from images');
  await field(page, 'Machine name').fill('app-1');
  await field(page, 'Image').selectOption('ubuntu');
  await field(page, 'Size').selectOption('small');
  await check('new-from-images', 'Machine 1');
  await button(page, 'Review the plan').click();
  await check('plan', 'The plan for farm');

  await page.goto('/deployments/store');
  await button(page, 'Actions on db-1').click();
  await check('menu', 'Take snapshot');
  await button(page, 'Add disk').click();
  await field(page, 'Disk name').fill('no spaces');
  await field(page, 'Size (GB)').fill('10');
  await button(dialogOf(page), 'Add disk').click();
  await check('refused', 'Correct what is marked');
  await page.keyboard.press('Escape');
  await choose(page, 'More', 'Destroy');
  await check('destroy', 'Will be kept');

  await page.goto('/');
  await field(page, 'Select store').check();
  await check('selection', '1 selected');
  await button(page, 'Extend lease').click();
  await check('bulk', 'Extend by');
  await page.keyboard.press('Escape');
  await choose(page, 'admin', 'Sign out');
  await check('sign-in', 'open the Console link');

  expect(flaws).toEqual([]);
}, 900_000);

test('a viewer sees every page, and is offered no action on any', async () => {
  const { tenure, tokens, pages } = await busyCompany();
  const page = await openConsole(tenure, { token: tokens.viewer });
  const refusing = [
    ['/new', 'This takes an operator'],
    ['/offerings/small-web', 'This takes an operator'],
    ['/new-schedule', 'This takes an operator'],
  ];
  const offered = new Set();

  for (const [address, text] of [...Object.values(pages), ...refusing]) {
    await page.goto(address);
    await sees(page, text);
    const controls = page
      .locator('main')
      .locator('button:not(.tiles *, search *, .pager *), a.button, form, [type=checkbox]');
    for (const text of await controls.allTextContents()) offered.add(text);
  }

  expect(offered).toEqual(new Set(['Clear the filters', 'View the operation', 'Go to the fleet']));
});
