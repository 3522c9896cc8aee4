import { offering } from '../offerings/support.ts';
import { button, field, letWorkEnd, openConsole, sees, useChromium } from './browser.ts';

useChromium();

test('a developer gets a machine in three clicks, and sees its size and lease first', async () => {
  const { tenure, tokens, dev } = await offering(undefined, {
    web: { offeringsOnly: true, quota: { cpus: 3 } },
  });
  const page = await openConsole(tenure, { token: tokens.operator });

  await page.getByRole('link', { name: 'New deployment' }).first().click();
  await page.getByRole('link', { name: 'A small web server' }).click();
  await sees(page, '1 machine, 2 CPUs, 2 GB of memory');
  await sees(page, '14d. It is then stopped');
  await button(page, 'Provision').click();
  await page.waitForURL(/operations/);
  await letWorkEnd(tenure);

  expect((await dev.get('/v1/deployments')).body.items).toMatchObject([
    { status: 'ready', offering: { name: 'it' }, machines: [{ cpus: 2, power: 'on' }] },
  ]);

  await page.goto('/offerings/it');
  await sees(page, 'would be over its quota');
  await field(page, 'CPUs').fill('9');
  await sees(page, 'Must be a whole number from 1 to 4.');
  expect(await button(page, 'Provision').isDisabled()).toBe(true);
  await field(page, 'CPUs').fill('1');
  await sees(page, '1 machine, 1 CPU,');
});
