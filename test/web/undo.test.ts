import { startWithHook } from '../hooks/support.ts';
import { startTenure } from '../support/tenure.ts';
import { eventsOf, powerOf } from '../support/timekeeping.ts';
import {
  button,
  card,
  choose,
  confirm,
  dialogOf,
  letWorkEnd,
  openConsole,
  sees,
  useChromium,
} from './browser.ts';

useChromium();

test('a destroy says that it can be undone, and is undone from the same page', async () => {
  const tenure = await startTenure({ config: { undoWindow: '3d' } });
  await tenure.provision();
  const page = await openConsole(tenure, { at: '/deployments/shop' });

  await choose(page, 'More', 'Destroy');
  await sees(dialogOf(page), 'it can be restored for 3d');
  await dialogOf(page).getByLabel('Type shop').fill('shop');
  await confirm(page, 'Destroy');
  await letWorkEnd(tenure);
  await sees(card(page, 'Recycled'), 'The deployment is destroyed for good on');

  await button(page, 'Restore').click();
  await confirm(page, 'Restore');
  await letWorkEnd(tenure);

  await card(page, 'Lease').waitFor();
  expect(await powerOf(tenure)).toBe('on');
});

test('a hook that has failed is shown, and an administrator skips it with a reason', async () => {
  const { tenure } = await startWithHook('after-reboot', () => ({ statusCode: 400, body: 'No such item' }));
  await tenure.provision();
  await tenure.act('shop', { action: 'reboot' });
  const page = await openConsole(tenure, { at: '/deployments/shop' });
  await sees(page, 'No such item');

  await button(page, 'Skip gate').click();
  await dialogOf(page).getByLabel('Reason').fill('Entered by hand');
  await confirm(page, 'Skip gate');

  await button(page, 'Call the hooks again').waitFor({ state: 'detached' });
  expect(eventsOf(tenure, 'hook.skipped')).toMatchObject([{ reason: 'Entered by hand' }]);
});
