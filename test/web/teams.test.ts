import { startCompany, webShop } from '../support/teams.ts';
import { vApp, webFarm } from '../support/tenure.ts';
import {
  button,
  card,
  confirm,
  dialogOf,
  field,
  letWorkEnd,
  link,
  openConsole,
  sees,
  useChromium,
} from './browser.ts';

useChromium();

test('an approver approves one request and rejects another, and is not offered their own', async () => {
  const { tenure, people, tokens } = await startCompany({
    web: { approvals: ['power-off', 'destroy', 'reboot'] },
  });
  await tenure.provision(webShop());
  const ask = async (who, action) =>
    (await people[who].post('/v1/deployments/shop/operations', { action })).body;
  const [, destroy] = [
    await ask('operator', 'power-off'),
    await ask('operator', 'destroy'),
    await ask('lead', 'reboot'),
  ];
  const page = await openConsole(tenure, { at: '/approvals', token: tokens.lead });

  await button(card(page, 'Power off: shop'), 'Approve').click();
  await confirm(page, 'Approve');
  await sees(page, 'You approved it.');
  await button(card(page, 'Destroy: shop'), 'Reject').click();
  await field(page, 'Reason (optional)').fill('Still in use');
  await confirm(page, 'Reject');
  await sees(page, 'You rejected it.');
  await letWorkEnd(tenure);

  await card(page, 'Destroy: shop').waitFor({ state: 'detached' });
  expect(await page.locator('main').getByRole('button').allTextContents()).toEqual(['Cancel operation']);
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  expect((await tenure.operation(destroy.id)).error.detail).toBe('lead rejected it: Still in use');
});

test('an approver sees the present plan, and approves no more than that', async () => {
  const { tenure, tokens } = await startCompany({ web: { approvals: ['destroy'] } });
  await tenure.provision(vApp(['a'], { team: 'web' }));
  const { id } = await tenure.ask('lab', { action: 'destroy' });
  const page = await openConsole(tenure, { at: '/approvals', token: tokens.approver });
  await button(page, 'Approve').click();
  await sees(card(page, 'Will be deleted'), '1 CPU');
  await tenure.succeed('lab', { action: 'add-disk', name: 'late', sizeGb: 100 });

  await button(dialogOf(page), 'Approve').click();

  await sees(dialogOf(page).getByRole('alert'), 'Nothing was approved');
  await sees(card(page, 'Will be deleted'), '100 GB');
  expect((await tenure.operation(id)).status).toBe('awaiting-approval');
  await confirm(page, 'Approve');
  expect((await tenure.finish({ id })).status).toBe('succeeded');
});

test('the approver of a provision sees its inputs and all that it sets', async () => {
  const { tenure, tokens } = await startCompany({
    web: { approvals: ['provision'], lease: { default: '3d' } },
  });
  await tenure.submit('/deployments', { ...webFarm(4), team: 'web', tags: { env: 'dev' } });
  const page = await openConsole(tenure, { at: '/approvals', token: tokens.approver });

  await button(page, 'Approve').click();

  expect(await page.getByRole('list', { name: 'Plan' }).innerText()).toMatch(
    /Placement\s+Sandbox\s+Lease\s+3d[^]*Tags\s+env=dev\s+Input count\s+4/,
  );
});

test('a request that needs two approvers says so, and then that it waits for the second', async () => {
  const { tenure, tokens } = await startCompany({ web: { approvals: ['destroy'] } });
  await tenure.provision(vApp(['a'], { team: 'web' }));
  const { engine, stepFunctions } = tenure.service;
  engine.start(stepFunctions.teardown, 'by-hand', JSON.stringify({ deployment: 'lab' }));
  await tenure.until(async () => (await tenure.deployment('lab')).pending[0]);
  const page = await openConsole(tenure, { at: '/approvals', token: tokens.approver });

  await sees(card(page, 'Destroy: lab'), 'two different approvers');
  await button(page, 'Approve').click();
  await confirm(page, 'Approve');

  await sees(card(page, 'Destroy: lab'), 'This operation waits for a second approver');
});

test('someone with no role is told why, whichever page they open', async () => {
  const { tenure, tokens } = await startCompany();
  await tenure.provision(webShop());

  for (const at of ['/', '/deployments/shop'])
    await sees(await openConsole(tenure, { at, token: tokens.nobody }), 'You have no role');
});

test('a schedule is previewed as it is typed, saved, and given to a deployment, which shows its week', async () => {
  const { tenure, tokens } = await startCompany();
  await tenure.provision(webShop());
  const page = await openConsole(tenure, { at: '/new-schedule', token: tokens.operator });

  await sees(page, 'On for 60 of 168 hours');
  await field(page, 'Stop').fill('25:00');
  await sees(card(page, 'The coming week'), 'Must be a time on the 24-hour clock');
  await field(page, 'Stop').fill('17:00');
  await button(page, 'Add rule').click();
  await sees(page, 'On for 54 of 168 hours');
  await field(page, 'Name').fill('short-days');
  await button(page, 'Save schedule').click();
  await link(page, 'short-days').waitFor();

  await page.goto('/deployments/shop');
  await button(page, 'Settings').click();
  await page.getByRole('combobox', { name: 'Schedule' }).selectOption('short-days');
  await confirm(page, 'Save');
  await sees(card(page, 'Schedule'), 'on 07:00, off 17:00');
  await sees(page, 'Next: power off in 8 hours');
  expect((await tenure.api.get('/v1/schedules/short-days')).body).toMatchObject({
    team: 'web',
    rules: [{ stop: '17:00' }, { days: 'sat' }],
  });
});

test('a new schedule does not replace one that has its name', async () => {
  const { tenure } = await startCompany();
  const nights = { timeZone: 'UTC', rules: [{ days: 'daily', stop: '22:00' }] };
  await tenure.api.put('/v1/schedules/nights', nights);
  const page = await openConsole(tenure, { at: '/new-schedule' });

  await field(page, 'Name').fill('nights');
  await button(page, 'Save schedule').click();

  await sees(page, 'There is a schedule called nights already.');
  expect((await tenure.api.get('/v1/schedules/nights')).body).toMatchObject(nights);
});
