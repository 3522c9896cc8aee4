import { createServer } from 'node:http';
import { listen } from '../../local/listen.ts';
import { startWithHook } from '../hooks/support.ts';
import { smallWeb } from '../offerings/support.ts';
import { afterTest } from '../support/cleanup.ts';
import { startQuickly } from '../support/platforms.ts';
import { startCompany } from '../support/teams.ts';
import { linuxServer } from '../support/tenure.ts';
import {
  button,
  choose,
  confirm,
  dialogOf,
  link,
  listedNames,
  openConsole,
  sees,
  useChromium,
} from './browser.ts';
import { expectNoFlaws } from './flaws.ts';

useChromium();

test('the navigation has five entries, and what is for administrators is not among them', async () => {
  const { tenure, tokens } = await startCompany();

  const page = await openConsole(tenure, { at: '/admin/hooks', token: tokens.operator });

  await sees(page, 'This takes an administrator');
  expect(await page.getByRole('navigation').getByRole('link').allTextContents()).toEqual([
    'Fleet',
    'Activity',
    'Approvals',
    'Schedules',
    'Cost',
  ]);
});

test('the recycle bin is one click from the fleet', async () => {
  const tenure = await startQuickly({}, { config: { undoWindow: '3d' } });
  for (const name of ['shop', 'blog']) await tenure.provision(linuxServer(name));
  const page = await openConsole(tenure);
  await link(page, 'Recycle bin').click();
  await sees(page, 'The recycle bin is empty');

  await tenure.succeed('blog', { action: 'destroy' });
  await page.reload();

  expect(await listedNames(page)).toEqual(['blog']);
  await expectNoFlaws(page, 'recycle-bin');
});

test('under Admin are pauses, offerings, hooks, channels and endpoints', async () => {
  const slack = await listen(createServer((_, response) => response.end('ok')));
  afterTest(slack.close);
  const config = { notify: [{ slack: slack.url }] };
  const { tenure } = await startWithHook('after-reboot', () => ({ statusCode: 200 }), { config });
  await tenure.api.put('/v1/offerings/small-web', { ...smallWeb, teams: undefined });
  const page = await openConsole(tenure);

  await link(page, 'Admin').click();
  await button(page, 'Book a pause').click();
  await dialogOf(page).getByLabel('Reason').fill('Storage upgrade');
  await confirm(page, 'Book a pause');
  await sees(page, 'Pause of everything');
  await expectNoFlaws(page, 'admin-freezes');

  await link(page, 'Offerings').click();
  await expectNoFlaws(page, 'admin-offerings');
  await choose(page, 'Actions on small-web', 'Withdraw');
  await confirm(page, 'Withdraw small-web');
  await sees(page, 'No offerings');

  await link(page, 'Hooks').click();
  await sees(page, 'After reboot');
  await expectNoFlaws(page, 'admin-hooks');

  await link(page, 'Channels').click();
  await button(page, 'Send a test notice to all').click();
  await sees(page, 'Slack to');
  await tenure.idle();
  await sees(page, 'The message was delivered.');
  await expectNoFlaws(page, 'admin-channels');

  await link(page, 'Endpoints').click();
  await expectNoFlaws(page, 'admin-endpoints');
  await button(page, 'Check vcd').click();
  await sees(dialogOf(page).getByRole('listitem').filter({ hasText: 'Login' }), 'Passed');
  await expectNoFlaws(page, 'admin-check');
});
