import { startCompany } from '../support/teams.ts';
import { startTenure, vApp } from '../support/tenure.ts';
import {
  button,
  choose,
  confirm,
  dialogOf,
  field,
  fillIn,
  letWorkEnd,
  link,
  openConsole,
  sees,
  seesAt,
  seesStatus,
  useChromium,
} from './browser.ts';
import { expectNoFlaws } from './flaws.ts';

useChromium();

const PASSWORD = 'correct-horse-battery';
const typedIn = (page, ...labels) => Promise.all(labels.map((label) => field(page, label).inputValue()));
const storageOf = (page) => page.evaluate('JSON.stringify([{ ...localStorage }, { ...sessionStorage }])');

test('what is typed outlives another "Made from", Back and signing in again, and a password is never stored', async () => {
  const { tenure, tokens } = await startCompany();
  const page = await openConsole(tenure, { token: tokens.operator });
  await link(page, 'New deployment').first().click();
  await field(page, 'Made from').selectOption('Web Farm');
  await fillIn(page, { Name: 'farm', Machines: '3', 'Administrator password': PASSWORD });
  const typed = () => typedIn(page, 'Name', 'Machines', 'Administrator password');

  await field(page, 'Made from').selectOption('Linux Server');
  await field(page, 'Endpoint').selectOption('vcd');
  await field(page, 'Endpoint').selectOption('vra8');
  await field(page, 'Made from').selectOption('Web Farm');
  expect(await typed()).toEqual(['farm', '3', PASSWORD]);
  await page.goBack();
  await link(page, 'New deployment').first().click();
  expect(await typed()).toEqual(['farm', '3', PASSWORD]);
  expect(await storageOf(page)).not.toContain(PASSWORD);
  await expectNoFlaws(page, 'restored-draft');

  await page.route('**/v1/deployments?dryRun=*', (route) =>
    route.continue({ headers: { ...route.request().headers(), authorization: 'Bearer ended' } }),
  );
  await button(page, 'Review the plan').click();
  await Promise.all([page.waitForEvent('load'), button(page, 'Sign in again').click()]);
  expect(await typed()).toEqual(['farm', '3', '']);

  await Promise.all([page.waitForEvent('load'), page.goto(`/new#token=${tokens.lead}`)]);
  await button(page, 'lead').waitFor();
  expect(await typedIn(page, 'Name')).toEqual(['']);
});

test('a template that has a secret of its own is not stored', async () => {
  const page = await openConsole(await startTenure(), { at: '/new' });
  const parameters = {
    key: { type: 'securestring', defaultValue: PASSWORD },
    login: { type: 'secureObject' },
  };
  await field(page, 'Endpoint').selectOption('azure');
  await field(page, 'Template').fill(JSON.stringify({ parameters }));
  await button(page, 'Add entry').click();
  await fillIn(page, { Value: PASSWORD, Name: 'portal' });

  const storage = await storageOf(page);

  expect(storage).toContain('portal');
  expect(storage).not.toContain(PASSWORD);
});

test('a failed provision is edited and tried again under its name, and the next new form is empty', async () => {
  const tenure = await startTenure();
  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'No host has 16 CPUs free.' }] });
  const page = await openConsole(tenure, { at: '/new' });
  async function provision(typed) {
    await fillIn(page, typed);
    await button(page, 'Review the plan').click();
    await confirm(page, 'Provision');
    await letWorkEnd(tenure);
  }
  await field(page, 'Made from').selectOption('Linux Server');
  await provision({ Name: 'shop', CPUs: '16', Tags: 'env=dev' });
  await seesStatus(page, 'Failed');
  await expectNoFlaws(page, 'failed-provision');

  await page.goto('/deployments/shop');
  await link(page, 'Edit and try again').click();
  expect(await typedIn(page, 'Name', 'CPUs')).toEqual(['shop', '16']);
  await field(page, 'CPUs').fill('2');
  await button(page, 'Review the plan').click();
  await seesAt(field(page, 'Name'), 'Choose another name, or destroy it first.');
  await page.goBack();
  await choose(page, 'More', 'Destroy');
  await dialogOf(page).locator('[name=confirmation]').fill('shop');
  await confirm(page, 'Destroy');
  await letWorkEnd(tenure);
  await link(page, 'Edit and try again').click();
  await provision({});

  expect(await tenure.deployment('shop')).toMatchObject({
    status: 'ready',
    tags: { env: 'dev' },
    machines: [{ cpus: 2 }],
  });
  await page.goto('/new');
  expect(await typedIn(page, 'Name')).toEqual(['']);
});

test('a dialog keeps what was typed over Back and a reload, but no consent, and nothing that undoes a colleague’s change', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp(['a']));
  const page = await openConsole(tenure, { at: '/' });
  await link(page, 'lab').click();
  const consent = field(page, 'Restart the machine if that is needed');
  await choose(page, 'Actions on a', 'Resize');
  await field(page, 'CPUs').fill('4');
  await consent.check();

  await page.goBack();
  await link(page, 'lab').click();
  await choose(page, 'Actions on a', 'Resize');
  expect([await typedIn(page, 'CPUs'), await consent.isChecked()]).toEqual([['4'], false]);
  await consent.check();
  await page.reload();
  await choose(page, 'Actions on a', 'Resize');
  expect([await typedIn(page, 'CPUs'), await consent.isChecked()]).toEqual([['4'], false]);
  await button(page, 'Cancel').click();
  await choose(page, 'Actions on a', 'Resize');
  expect(await typedIn(page, 'CPUs')).toEqual(['']);
  await button(page, 'Cancel').click();

  async function reopenSettings() {
    await page.reload();
    await button(page, 'Settings').click();
    return typedIn(page, 'Owner', 'Tags');
  }
  await button(page, 'Settings').click();
  await field(page, 'Tags').fill('env=dev');
  expect(await reopenSettings()).toEqual(['admin', 'env=dev']);
  await tenure.api.patch('/v1/deployments/lab', { owner: 'someone' });
  expect(await reopenSettings()).toEqual(['someone', '']);

  async function openBulk() {
    await page.goto('/');
    await field(page, 'Select lab').check();
    await button(page, 'Power off').click();
  }
  await openBulk();
  await field(page, 'Reason (optional)').fill('Moving racks');
  await openBulk();
  expect(await typedIn(page, 'Reason (optional)')).toEqual(['Moving racks']);
});

test('the schedule editor keeps its rules when it is left, until it is started afresh', async () => {
  const page = await openConsole(await startTenure(), { at: '/new-schedule' });
  await fillIn(page, { Name: 'late', Stop: '23:00' });

  await link(page, 'Fleet').click();
  await sees(page, 'No deployments yet');
  await page.goBack();

  expect(await typedIn(page, 'Name', 'Stop')).toEqual(['late', '23:00']);
  await button(page, 'Start afresh').click();
  expect(await typedIn(page, 'Name', 'Stop')).toEqual(['', '19:00']);
});
