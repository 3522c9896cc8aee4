import { apiWordsIn } from './api-words.ts';
import { button, choose, dialogOf, field, openConsole, sees, useChromium } from './browser.ts';
import { busyCompany } from './company.ts';
import { flawsOf } from './flaws.ts';

useChromium();

test('axe finds no violation and nothing scrolls sideways: every page, in both themes and at both widths', async () => {
  const { tenure, pages, forms } = await busyCompany();
  const page = await openConsole(tenure);
  const flaws = [];
  const check = async (name, text) => {
    await sees(page, text);
    flaws.push(...(await flawsOf(page, name)));
    for (const word of apiWordsIn(await page.locator('body').innerText()))
      flaws.push(`${name}: says ${word}`);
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
  // Its words are for whoever runs Tenure on their own machine, and name the command that prints the link.
  await sees(page, 'open the Console link');
  flaws.push(...(await flawsOf(page, 'sign-in')));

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

  expect(offered).toEqual(
    new Set(['Clear the filters', 'View the operation', 'Go to the fleet', 'Download CSV', 'Look again']),
  );
});
