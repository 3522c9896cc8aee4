import { linuxServer, startTenure } from '../support/tenure.ts';
import { officeHours } from '../support/timekeeping.ts';
import { button, card, confirm, dialogOf, field, link, openConsole, sees, useChromium } from './browser.ts';

useChromium();

const markup = (mark) => `<img src=x onerror=alert(1)><b id=injected>${mark}</b><script>alert(2)</script>`;

test('markup in a tag, an owner, a reason, a platform’s message or the address stays text', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop', { tags: { note: markup('tag') } }));
  await tenure.api.patch('/v1/deployments/shop', { owner: markup('owner') });
  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: markup('platform') }] });
  const failed = await tenure.act('shop', { action: 'reset', reason: markup('reason') });
  const page = await openConsole(tenure);
  const shownAt = {
    '/': ['tag', 'owner'],
    '/deployments/shop': ['tag', 'owner', 'reason', 'platform'],
    [`/operations/${failed.id}`]: ['reason', 'platform'],
  };

  for (const [address, marks] of Object.entries(shownAt)) {
    await page.goto(address);
    for (const mark of marks)
      await sees(page.locator('main :not(option)').filter({ visible: true }), markup(mark));
    expect(await page.locator('main').locator('img, script, #injected').count()).toBe(0);
  }
  await page.goto(`/deployments/${encodeURIComponent('<img>')}`);
  await sees(page, 'There is no deployment "<img>".');
  expect(await page.locator('main img').count()).toBe(0);
});

test('a refused form keeps what was typed, marks the field that is wrong, and can be sent once corrected', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop'));
  const page = await openConsole(tenure, { at: '/new' });
  await field(page, 'Name').fill('shop');
  await field(page, 'Made from').selectOption('Linux Server');
  await field(page, 'CPUs').fill('99');
  await field(page, 'Yes, I mean it').check();
  await field(page, 'Tags').fill('env=dev');

  await button(page, 'Review the plan').click();
  await sees(page.getByRole('alert'), 'Name taken');
  await field(page, 'Name').fill('blog');
  await button(page, 'Review the plan').click();
  await page.locator('[name="catalog.inputs.cpuCount"][aria-invalid=true]:focus').waitFor();

  const typed = await Promise.all(['Name', 'CPUs', 'Tags'].map((name) => field(page, name).inputValue()));
  expect(typed).toEqual(['blog', '99', 'env=dev']);
  await field(page, 'CPUs').fill('4');
  await button(page, 'Review the plan').click();
  await confirm(page, 'Provision');
  expect(await tenure.deployment('blog')).toMatchObject({ tags: { env: 'dev' } });
});

test('an extension beyond the policy is refused in its dialog, and the one click stays within the policy', async () => {
  const tenure = await startTenure({ config: { lease: { maxTerm: '5d' } } });
  await tenure.provision(linuxServer('shop', { lease: '2d' }));
  const page = await openConsole(tenure, { at: '/deployments/shop' });

  await button(page, 'Choose how long').click();
  await field(page, 'Extend by').fill('30d');
  await button(dialogOf(page), 'Extend lease').click();
  await sees(dialogOf(page).getByRole('alert'), 'Lease limit');
  expect(await field(page, 'Extend by').inputValue()).toBe('30d');
  await button(page, 'Cancel').click();

  await button(page, 'Extend by 3 days').click();
  await sees(card(page, 'Lease'), '5 days left');
  await sees(card(page, 'Lease'), 'as long as the policy allows');
});

test('an extension whose answer was lost is not made twice when it is asked for again', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop', { lease: '2d' }));
  const page = await openConsole(tenure, { at: '/deployments/shop' });
  await page.route('**/shop/operations', (route) => route.fetch().then(() => route.abort()), { times: 1 });

  await button(page, 'Extend by 7 days').click();
  await sees(page, 'Tenure cannot be reached');
  await button(page, 'Extend by 7 days').click();
  await link(page, 'Extend lease: shop').waitFor();

  const { items } = (await tenure.api.get('/v1/deployments/shop/events')).body;
  expect(items.filter(({ type }) => type === 'lease.extended')).toHaveLength(1);
});

test('nor is it when its dialog has been closed and opened again', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop', { lease: '2d' }));
  const page = await openConsole(tenure, { at: '/deployments/shop' });
  await page.route('**/shop/operations', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const fillIn = () =>
    button(page, 'Choose how long')
      .click()
      .then(() => field(page, 'Extend by').fill('3d'));

  await fillIn();
  await button(dialogOf(page), 'Extend lease').click();
  await sees(dialogOf(page), 'Tenure cannot be reached');
  await button(page, 'Cancel').click();
  await fillIn();
  await confirm(page, 'Extend lease');

  const { items } = (await tenure.api.get('/v1/deployments/shop/events')).body;
  expect(items.filter(({ type }) => type === 'lease.extended')).toHaveLength(1);
});

test('editing the tags leaves one of several lines as it is', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop', { tags: { env: 'dev', note: 'a\nb=c' } }));
  const page = await openConsole(tenure, { at: '/deployments/shop' });

  await button(page, 'Settings').click();
  await field(page, 'Tags').fill(`${await field(page, 'Tags').inputValue()}\ntier=web`);
  await confirm(page, 'Save');

  expect((await tenure.deployment()).tags).toEqual({ env: 'dev', note: 'a\nb=c', tier: 'web' });
});

describe('when a colleague edits the tags at the same time', () => {
  async function editingWhile(theirs, mine) {
    const tenure = await startTenure();
    await tenure.provision(linuxServer('shop', { tags: { env: 'dev', old: '1' } }));
    const page = await openConsole(tenure, { at: '/deployments/shop' });
    await button(page, 'Settings').click();
    await field(page, 'Tags').fill(mine);
    await tenure.api.patch('/v1/deployments/shop', { tags: { env: 'dev', old: '1', ...theirs } });
    return { page, tags: async () => (await tenure.deployment()).tags };
  }

  test('both people’s changes are kept', async () => {
    const { page, tags } = await editingWhile({ theirs: '1', env: 'test' }, 'env=dev\nmine=1');

    await confirm(page, 'Save');

    expect(await tags()).toEqual({ env: 'test', theirs: '1', mine: '1' });
  });

  test('a tag that both have changed is replaced only once that has been said', async () => {
    const { page, tags } = await editingWhile({ theirs: '1', env: 'test' }, 'env=live\nold=1');

    await button(page, 'Save').click();
    await sees(dialogOf(page), 'Someone else has just set env=test');
    expect((await tags()).env).toBe('test');
    await confirm(page, 'Save');

    expect(await tags()).toEqual({ env: 'live', old: '1', theirs: '1' });
  });
});

test('saving a schedule does not undo what a colleague has changed meanwhile', async () => {
  const tenure = await startTenure();
  await tenure.api.put('/v1/schedules/office', officeHours);
  const page = await openConsole(tenure, { at: '/schedules/office' });
  await field(page, 'Stop').fill('18:00');
  await tenure.api.put('/v1/schedules/office', { ...officeHours, holidays: ['2030-12-25'] });

  await button(page, 'Save schedule').click();

  await sees(page.getByRole('alert'), 'Someone has changed this schedule');
  expect((await tenure.api.get('/v1/schedules/office')).body.holidays).toEqual(['2030-12-25']);
});

test('a page says that it is loading, then that the service is away, and recovers when asked to', async () => {
  const tenure = await startTenure();
  const page = await openConsole(tenure);
  let cutOff;
  const isCutOff = new Promise((resolve) => (cutOff = resolve));
  await page.route('**/v1/disks*', (route) => isCutOff.then(() => route.abort()), { times: 2 });

  await link(page, 'Disks').click();
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  cutOff();
  await sees(page.getByRole('alert'), 'Tenure cannot be reached');
  await button(page, 'Try again').click();

  await sees(page, 'No kept disks');
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('a size chosen for one endpoint is not sent, unseen, to the next', async () => {
  const tenure = await startTenure();
  const page = await openConsole(tenure, { at: '/new' });
  await field(page, 'Name').fill('lab');
  await field(page, 'Made from').selectOption('Machines from images');
  await field(page, 'Size').selectOption('small');

  await field(page, 'Endpoint').selectOption('vcd');
  await field(page, 'Image').selectOption('Linux/ubuntu');
  await field(page, 'Machine name').fill('web-1');
  await button(page, 'Review the plan').click();

  expect(await page.getByRole('list', { name: 'Plan' }).innerText()).toMatch(
    /web-1\s+A new machine, from Linux\/ubuntu$/,
  );
});
