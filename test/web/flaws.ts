// With TENURE_SCREENSHOTS=folder, this also saves a picture of all that it checks.
import path from 'node:path';
import axe from 'axe-core';
import { apiWordsIn } from './api-words.ts';
import { dialogOf, PHONE, WIDE } from './browser.ts';

const looks = [
  ['light', 'wide', WIDE],
  ['dark', 'wide', WIDE],
  ['light', 'phone', PHONE],
  ['dark', 'phone', PHONE],
];

/** What axe finds, and whether the page scrolls sideways, in both themes and at both widths. */
export async function flawsOf(page, name) {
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

/** Checks the page as it is, for its words too, and leaves it as wide as it was. */
export async function expectNoFlaws(page, name) {
  const flaws = await flawsOf(page, name);
  await page.setViewportSize(WIDE);
  expect([...flaws, ...apiWordsIn(await page.locator('main').innerText())]).toEqual([]);
}
