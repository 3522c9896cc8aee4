// The console says what happened, and leads on from it.
import { startQuickly } from '../support/platforms.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { builtFrom, linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { goTo, jan, officeHours } from '../support/timekeeping.ts';
import { vra8As } from '../support/vra8-colleague.ts';
import {
  button,
  card,
  confirm,
  field,
  letWorkEnd,
  link,
  listedNames,
  openConsole,
  sees,
  seesStatus,
  useChromium,
} from './browser.ts';

useChromium();

test('each machine’s last power change has its own cause, and what is next changes something', async () => {
  const tenure = await startQuickly();
  await tenure.api.put('/v1/schedules/office', officeHours);
  const { machines } = await tenure.provision(vApp(['a', 'b'], { schedule: 'office' }));
  await goTo(tenure, jan('07 18:05'));
  await tenure.succeed('lab', { action: 'power-on', machines: ['b'] });
  await tenure.sim.outside(machines[1].platformId, 'power-off');
  await tenure.succeed('lab', { action: 'refresh' });

  const page = await openConsole(tenure, { at: '/deployments/lab' });

  expect(await card(page, 'Machines and disks').innerText()).toMatch(
    /Off since Mon 7 Jan, 18:05, by the schedule office[^]*Off since .*, from outside Tenure/,
  );
  await sees(page, /The schedule office stopped "a".*outside Tenure stopped "b"/);
  await sees(card(page, 'Lease'), 'Next: power on in 12 hours');
});

test('a failed operation needs attention until it is dismissed', async () => {
  const tenure = await startQuickly();
  for (const name of ['shop', 'blog']) await tenure.provision(linuxServer(name));
  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'No host.' }] });
  await tenure.act('shop', { action: 'destroy' });
  const page = await openConsole(tenure);

  await button(page, '1 Need attention').click();
  expect(await listedNames(page)).toEqual(['shop']);
  await link(page, 'shop').click();
  await sees(page, 'Destroy failed just now');
  await button(page, 'Dismiss the failure').click();
  await button(page, 'Dismiss the failure').waitFor({ state: 'detached' });

  await link(page.getByRole('navigation'), 'Fleet').click();
  await button(page, '0 Need attention').waitFor();
});

test('an operation that was resolved from its retry shows that, and offers only to carry on', async () => {
  const tenure = await startTenure({
    settings: { faults: [{ method: 'POST', path: '/request', do: 'lose-request' }] },
  });
  const first = await tenure.submit('/deployments', linuxServer());
  await tenure.idle();
  const theirs = await (await vra8As(tenure.sim)).deploy('shop');
  const retry = await tenure.retry(await tenure.finish(first));
  const page = await openConsole(tenure, { at: `/operations/${retry.id}` });

  await button(page, 'Resolve').click();
  await field(page, 'What happened').selectOption('made');
  await field(page, 'Platform id of what was made').fill(theirs);
  await confirm(page, 'Resolve');

  for (const { id } of [retry, first]) {
    if (id === first.id) await page.goto(`/operations/${id}`);
    await sees(page.getByRole('alert'), 'Resolved: it was made');
    expect(await page.locator('main').getByRole('button').allTextContents()).toEqual(['Retry']);
  }
  await button(page, 'Retry').click();
  await confirm(page, 'Retry');
  await letWorkEnd(tenure);
  await seesStatus(page, 'Succeeded');
});

test('a cancel that came too late is said to have', async () => {
  const tenure = await startQuickly({ taskMs: 20_000 });
  await tenure.provision(vApp(['a']));
  const { id } = await tenure.ask('lab', { action: 'power-off', hard: true });
  await tenure.idle();
  const page = await openConsole(tenure, { at: `/operations/${id}` });

  await button(page, 'Cancel operation').click();
  await confirm(page, 'Cancel operation');
  await letWorkEnd(tenure);

  await sees(page, 'The cancel came too late');
  await link(page, 'Activity').click();
  await sees(page.getByRole('table'), 'The cancel came too late');
});

test('a power-off that had to be forced says so where its success is shown', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const page = await openConsole(tenure, { at: '/deployments/lab' });

  await button(page, 'Power off').click();
  await confirm(page, 'Power off');
  await letWorkEnd(tenure);

  await sees(page.getByRole('status', { name: 'Your requests' }), 'the guest did not shut down');
  await link(page, 'Power off: lab').click();
  await sees(page, 'The power was cut');
});

test('a wait that has timed out says what to do next', async () => {
  const tenure = await startQuickly({ vra8: { addressLagMs: 86_400_000 } });
  const { id } = await tenure.submit('/deployments', builtFrom(['a'], { waitFor: 'address' }));
  await tenure.reach({ id }, ({ waitingFor }) => waitingFor?.includes('an address'));
  await tenure.skip(125);

  await sees(await openConsole(tenure, { at: `/operations/${id}` }), 'Retry to wait again');
});

test.each([
  ['reject', 'rejected'],
  ['cancel', 'cancelled'],
])('after a %s, a provision is %s and has no lease to extend', async (verb, status) => {
  const { tenure, people } = await startCompany({ web: { approvals: ['provision'] } });
  const { id } = await tenure.submit('/deployments', webShop({ lease: '1d' }));
  await people.lead.post(`/v1/operations/${id}/${verb}`);

  const page = await openConsole(tenure, { at: '/deployments/shop' });

  await sees(page, `The provision was ${status}`);
  expect(await page.locator('main').innerText()).not.toMatch(/extend|failed/i);
  await link(page, 'View the operation').click();
  await button(page, 'Retry').waitFor();
});

test('a failed provision that only a destroy can clear is not offered a retry', async () => {
  const tenure = await startQuickly({ taskFaults: [{ kind: 'Create', do: 'fail' }] });
  await tenure.finish(await tenure.submit('/deployments', linuxServer()));
  const [shell] = await tenure.sim.inventory('deployment');
  await tenure.sim.outside(shell.id, 'add-machine', { name: 'theirs' });
  await tenure.skip(1);
  await tenure.succeed('shop', { action: 'refresh' });
  const page = await openConsole(tenure, { at: '/deployments/shop' });

  await sees(page, 'Destroy it, and create it again');
  await link(page, 'View the operation').click();

  await sees(page, 'What to do next');
  expect(await button(page, 'Retry').count()).toBe(0);
});

test('a lease that nobody asked for says why its destroy is held', async () => {
  const tenure = await startQuickly({}, { config: { lease: { default: '1d' } } });
  await tenure.provision();
  for (const day of ['08', '20']) await goTo(tenure, jan(`${day} 10:00`));

  const page = await openConsole(tenure, { at: '/deployments/shop' });

  await sees(page, /Why it is not being destroyed.*no channel is configured/);
});

test('when the platform’s lease has stopped it, the page gives that time', async () => {
  const tenure = await startQuickly({ vra8: { leaseDays: 7 } });
  await tenure.provision(linuxServer('shop', { lease: '30d' }));
  await tenure.api.patch('/v1/deployments/shop', { management: 'observe' });
  await goTo(tenure, jan('15 10:00'));
  const page = await openConsole(tenure);

  await sees(page.getByRole('table'), 'Platform’s lease ended');
  await link(page, 'shop').click();

  await sees(card(page, 'Lease'), 'The platform’s own lease ended on Mon 14 Jan, 09:00');
});
