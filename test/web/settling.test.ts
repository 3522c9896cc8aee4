// Drift is settled line by line, and only as it was shown.
import { startQuickly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';
import {
  button,
  card,
  choose,
  confirm,
  dialogOf,
  field,
  letWorkEnd,
  openConsole,
  sees,
  useChromium,
} from './browser.ts';

useChromium();

/** The page of a deployment of the machines a and b, to which `meddle` has done something from outside. */
async function after(meddle) {
  const tenure = await startQuickly();
  const { platformId, machines } = await tenure.provision(
    vApp(['a', 'b'].map((name) => ({ name, cpus: 2 }))),
  );
  const [a, b] = machines.map((machine) => machine.platformId);
  await meddle(tenure.sim.outside, { a, b, platformId });
  await tenure.succeed('lab', { action: 'refresh' });
  return { tenure, a, b, page: await openConsole(tenure, { at: '/deployments/lab' }) };
}

test('accepting does not take a machine that was deleted after the page was drawn', async () => {
  const { tenure, b, page } = await after((outside, { a }) => outside(a, 'resize', { cpus: 4 }));
  await card(page, 'Drift').waitFor();
  await tenure.sim.outside(b, 'delete');

  await button(page, 'Accept drift').click();
  await confirm(page, 'Accept drift');
  await letWorkEnd(tenure);

  await sees(card(page, 'Drift'), 'missing');
  expect((await tenure.deployment('lab')).drift).toMatchObject([{ machine: 'b', actual: 'missing' }]);
});

test('a value that has changed again cannot be accepted', async () => {
  const { tenure, a, page } = await after((outside, { a }) => outside(a, 'resize', { cpus: 4 }));
  await card(page, 'Drift').waitFor();
  await tenure.sim.outside(a, 'resize', { cpus: 8 });

  await button(page, 'Accept drift').click();

  await sees(dialogOf(page).getByRole('alert'), 'Close this, and refresh the deployment');
  expect(await button(dialogOf(page), 'Accept drift').isDisabled()).toBe(true);
});

test('one line is accepted, and the other repaired, with consent to an empty replacement', async () => {
  const { tenure, page } = await after(async (outside, { a, b }) => {
    await outside(a, 'resize', { cpus: 4 });
    await outside(b, 'delete');
  });

  await choose(page, 'Settle Machine of b', 'Repair only this');
  await sees(dialogOf(page), 'Its replacement is empty');
  await button(dialogOf(page), 'Repair drift').click();
  await sees(dialogOf(page).getByRole('alert'), 'tick “Go ahead');
  await field(page, 'Go ahead even if data would be lost').check();
  await confirm(page, 'Repair drift');
  await letWorkEnd(tenure);
  await card(page, 'Drift').getByText('missing').waitFor({ state: 'detached' });
  await button(page, 'Accept drift').click();
  await confirm(page, 'Accept drift');
  await letWorkEnd(tenure);

  expect(await tenure.deployment('lab')).toMatchObject({ drift: [], machines: [{ cpus: 4 }, { cpus: 2 }] });
});

test('someone else’s machine is listed, and can be adopted', async () => {
  const { tenure, page } = await after((outside, { platformId }) =>
    outside(platformId, 'add-machine', { name: 'theirs' }),
  );

  await button(card(page, 'Added by someone else'), 'Adopt theirs').click();
  await sees(dialogOf(page), 'the end of a lease deletes it');
  await confirm(page, 'Adopt');
  await letWorkEnd(tenure);

  await card(page, 'Added by someone else').waitFor({ state: 'detached' });
  expect((await tenure.deployment('lab')).strangers).toEqual([]);
});
