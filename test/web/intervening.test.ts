// The ways out of an operation that has gone wrong, on each platform.
import { platforms, startQuickly, tasksOf, vcdDirectly } from '../support/platforms.ts';
import { powerOf } from '../support/timekeeping.ts';
import {
  button,
  confirm,
  dialogOf,
  field,
  letWorkEnd,
  link,
  openConsole,
  sees,
  seesStatus,
  useChromium,
} from './browser.ts';
import { expectNoFlaws } from './flaws.ts';

useChromium();

/** The platform accepts the reboot, and then does not know of it. */
const forgetting = (path) => async (tenure) => {
  await tenure.sim.set({ faults: [{ method: 'GET', path, do: 'status', status: 404, times: 1000 }] });
  return tenure.act('lab', { action: 'reboot' });
};

/** The request is lost, and someone else's work on the machine could be taken for it. */
const confusing = (path, interfere) => async (tenure, machine) => {
  await tenure.sim.set({ faults: [{ method: 'POST', path, do: 'lose-request' }] });
  const reboot = await tenure.ask('lab', { action: 'reboot' });
  await tenure.reach(reboot, ({ waitingFor }) => waitingFor?.includes('to confirm'));
  await interfere(tenure.sim, machine.platformId);
  return tenure.finish(reboot);
};

/** Each has a reboot end with its outcome unknown. */
const doubtfulReboots = {
  'vRA 8 catalog': forgetting('/deployment/api/requests/'),
  'vRA 8 machines': forgetting('/request-tracker/'),
  vCD: confusing('/reboot', async (sim, id) => (await vcdDirectly(sim))('POST', id, '/power/action/reset')),
  'vRA 7': forgetting('/consumer/requests/'),
  Azure: confusing('/restart', (sim, id) => sim.outside(id, 'busy', { ms: 100 })),
};

const leftByCancel = {
  'vRA 8 catalog': 'lab is on vra8, with no machine in it.',
  'vRA 8 machines': 'lab now has "vm-0 (off)".',
  vCD: 'lab now has "vm-0 (off)".',
  'vRA 7': '"Request Linux Server" may still be running on vra7',
  Azure: '"Deploy the template" may still be running on azure',
};

async function retry(tenure, page) {
  await button(page, 'Retry').click();
  await confirm(page, 'Retry');
  await letWorkEnd(tenure);
  await seesStatus(page, 'Succeeded');
}

describe.each(platforms)('on $name', ({ name, spec, calls }) => {
  // The pages are alike on all, and axe is slow.
  const check = (page, title) => name === 'vRA 8 catalog' && expectNoFlaws(page, title);
  const tasks = tasksOf(calls.provision);

  test('a failed provision is retried, and then links to its retry', async () => {
    const tenure = await startQuickly({ taskFaults: [{ kind: tasks[0], do: 'fail' }] });
    const failed = await tenure.finish(await tenure.submit('/deployments', spec()));
    const page = await openConsole(tenure, { at: `/operations/${failed.id}` });

    await retry(tenure, page);

    expect([await powerOf(tenure), (await tenure.sim.inventory('machine')).length]).toEqual(['on', 1]);
    await page.goto(`/operations/${failed.id}`);
    await sees(page, 'This operation has been retried');
    expect(await button(page, 'Retry').count()).toBe(0);
    await check(page, 'retried');
    await link(page, 'View the retry').click();
    await seesStatus(page, 'Succeeded');
  });

  test('a cancel shows that it is under way, and the provision then says what it left', async () => {
    const tenure = await startQuickly({ taskFaults: [{ kind: tasks.at(-1), do: 'slow' }] });
    const provision = await tenure.submit('/deployments', spec());
    await tenure.until(async () => (await tenure.sim.tasks()).includes(tasks.at(-1)));
    await tenure.idle();
    const page = await openConsole(tenure, { at: `/operations/${provision.id}` });

    await button(page, 'Cancel operation').click();
    await confirm(page, 'Cancel operation');
    await seesStatus(page, 'Cancelling');
    await check(page, 'cancelling');
    await tenure.finish(provision);

    await seesStatus(page, 'Cancelled');
    await sees(page.getByRole('alert'), leftByCancel[name]);
    await check(page, 'cancelled');
  });

  test('an unknown outcome is resolved, and the retry then succeeds', async () => {
    const tenure = await startQuickly({}, { endpoint: { settleSeconds: 2 } });
    const [machine] = (await tenure.provision(spec())).machines;
    const { id, error } = await doubtfulReboots[name](tenure, machine);
    expect(error.code).toBe('outcome-unknown');
    await tenure.sim.set({ faults: [] });
    const page = await openConsole(tenure, { at: `/operations/${id}` });

    await button(page, 'Resolve').click();
    const [{ summary }] = (await tenure.deployment('lab')).unresolved;
    await sees(dialogOf(page), `Look on the platform for “${summary}”`);
    await field(page, 'What happened').selectOption('not-made');
    await check(page, 'resolve');
    await confirm(page, 'Resolve');

    await sees(page.getByRole('alert'), 'Resolved: it was not made');
    await retry(tenure, page);
    expect((await tenure.deployment('lab')).unresolved).toEqual([]);
  });
});
