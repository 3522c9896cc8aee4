// Nothing is deleted that the person was not shown, or did not mean.
import { deploying, server } from '../support/azure.ts';
import { startCompany } from '../support/teams.ts';
import { builtFrom, linuxServer, startTenure, vApp, webFarm } from '../support/tenure.ts';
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

const hasLateDisk = async (tenure, name = 'shop') =>
  (await tenure.deployment(name)).machines.flatMap(({ disks }) => disks).some((disk) => disk.name === 'late');
const addDisk = (name) => ({ action: 'add-disk', name, sizeGb: 5 });

async function aboutToDestroy(tenure, name = 'shop') {
  const page = await openConsole(tenure, { at: `/deployments/${name}` });
  await choose(page, 'More', 'Destroy');
  await card(page, 'Will be deleted').waitFor();
  await field(page, `Type ${name} to confirm`).fill(name);
  return page;
}

test('retrying a destroy shows what it would delete now, and asks for the name', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  await tenure.ask('shop', { action: 'reboot' });
  const { id } = await tenure.ask('shop', { action: 'destroy' });
  await tenure.api.post(`/v1/operations/${id}/cancel`);
  await letWorkEnd(tenure);
  const page = await openConsole(tenure, { at: `/operations/${id}` });

  await button(page, 'Retry').click();
  await sees(card(page, 'Will be deleted'), 'shop');
  expect(await button(dialogOf(page), 'Retry').isDisabled()).toBe(true);
  await field(page, 'Type shop to confirm').fill('shop');
  await confirm(page, 'Retry');

  await letWorkEnd(tenure);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('a disk that is added while the dialog is open is shown before anything is destroyed', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  const page = await aboutToDestroy(tenure);
  await tenure.succeed('shop', addDisk('late'));

  await button(dialogOf(page), 'Destroy').click();

  await sees(dialogOf(page).getByRole('alert'), 'Nothing was done');
  await sees(card(page, 'Will be deleted'), 'late');
  expect(await tenure.deployment()).toMatchObject({ status: 'ready', queue: [] });
  await confirm(page, 'Destroy');
});

test('a destroy that is confirmed while a colleague’s disk is being added leaves that disk', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  await tenure.ask('shop', { action: 'reboot' });
  await tenure.ask('shop', addDisk('late'));
  const page = await aboutToDestroy(tenure);

  await confirm(page, 'Destroy');
  await letWorkEnd(tenure);

  await sees(page.getByRole('alert'), 'Retry to see the plan as it is now');
  expect(await hasLateDisk(tenure)).toBe(true);
  await button(page, 'Retry').click();
  await sees(card(page, 'Will be deleted'), 'late');
  await field(page, 'Type shop to confirm').fill('shop');
  await confirm(page, 'Retry');
  await letWorkEnd(tenure);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('a destroy whose answer was lost is the same operation when it is sent again', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  const page = await aboutToDestroy(tenure);
  await page.route('**/shop/operations', (route) => route.fetch().then(() => route.abort()), { times: 1 });

  await button(dialogOf(page), 'Destroy').click();
  await sees(dialogOf(page), 'Tenure cannot be reached');
  await confirm(page, 'Destroy');

  expect((await tenure.deployment()).queue).toHaveLength(1);
});

test('retrying a revert shows first that it loses data', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp(['a']));
  for (const action of [{ action: 'snapshot' }, addDisk('late')]) await tenure.succeed('lab', action);
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const { id } = await tenure.act('lab', { action: 'revert-snapshot' });
  const page = await openConsole(tenure, { at: `/operations/${id}` });

  await button(page, 'Retry').click();
  await sees(dialogOf(page), /Disk late.*Loses data/);
  const sent = page.waitForRequest(/retry$/);
  await confirm(page, 'Retry');

  expect((await sent).postDataJSON().planId).toMatch(/\w\.\w/);
});

test('replacing a snapshot shows what is lost before it is sent', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp(['a']));
  await tenure.succeed('lab', { action: 'snapshot' });
  const page = await openConsole(tenure, { at: '/deployments/lab' });
  await choose(page, 'Actions on a', 'Take snapshot');
  await field(page, 'Replace a snapshot that is in the way').check();

  await button(page, 'Review the plan').click();
  await sees(dialogOf(page), 'Loses data');
  expect((await tenure.deployment('lab')).queue).toEqual([]);
  await confirm(page, 'Take snapshot');

  await letWorkEnd(tenure);
  await sees(page.getByRole('status', { name: 'Your requests' }), 'Succeeded');
});

test('an update that may lose data lists what is at risk before it is sent', async () => {
  const tenure = await startTenure();
  await tenure.provision(webFarm(2));
  const page = await openConsole(tenure, { at: '/deployments/farm' });
  await choose(page, 'More', 'Update inputs');
  await field(page, 'Machines').fill('1');
  await field(page, 'Go ahead even if data would be lost').check();

  await button(page, 'Review the plan').click();
  await sees(dialogOf(page), /Machine\s*at risk/);
  await confirm(page, 'Update inputs');

  await letWorkEnd(tenure);
  expect(await tenure.sim.inventory('machine')).toHaveLength(1);
});

test('a destroy’s plan says which machine is someone else’s', async () => {
  const tenure = await startTenure();
  const { platformId } = await tenure.provision(vApp(['a']));
  await tenure.sim.outside(platformId, 'add-machine', { name: 'theirs' });

  const page = await aboutToDestroy(tenure, 'lab');

  expect(await card(page, 'Will be deleted').innerText()).toMatch(/theirs.*someone else’s/);
});

test('a kept disk’s deletion shows its plan, and then that it awaits approval', async () => {
  const { tenure } = await startCompany({ web: { approvals: ['remove-disk'] } });
  await tenure.provision(
    vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 9, keep: true }] }], { team: 'web' }),
  );
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const page = await openConsole(tenure, { at: '/disks' });

  await choose(page, 'Actions on the disk data', 'Delete');
  await sees(card(page, 'Will be deleted'), '9 GB');
  await sees(dialogOf(page), 'This will wait for an approver');
  await field(page, 'Type data to confirm').fill('data');
  const sent = page.waitForRequest(/disks\/.*planId=/);
  await confirm(page, 'Delete disk');

  await sent;
  await sees(page.getByRole('table'), 'Awaiting approval');
});

test('a dialog that was opened for one deployment does nothing to the next holder of its name', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  const page = await openConsole(tenure, { at: '/deployments/shop' });
  await choose(page, 'More', 'Reboot');
  await page.route('**/v1/deployments/shop', (route) => route.abort());
  await tenure.succeed('shop', { action: 'destroy' });
  await tenure.provision(linuxServer());

  await button(dialogOf(page), 'Reboot').click();

  await sees(dialogOf(page).getByRole('alert'), 'Another deployment has this name now');
  expect((await tenure.deployment()).queue).toEqual([]);
});

test('someone else’s disk is listed as kept, even if it was attached since the last look', async () => {
  const tenure = await startTenure();
  const [{ platformId }] = (await tenure.provision(builtFrom(['web']))).machines;
  await tenure.sim.outside(platformId, 'attach-disk', { name: 'theirs', sizeGb: 3 });

  const page = await aboutToDestroy(tenure, 'lab');

  expect(await card(page, 'Will be kept').innerText()).toMatch(/theirs.*someone else’s/);
});

test('a destroy that is on its way cannot seem to be taken back', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  const page = await aboutToDestroy(tenure);
  let release;
  const isReleased = new Promise((resolve) => (release = resolve));
  await page.route('**/shop/operations', (route) => isReleased.then(() => route.continue()));

  await button(dialogOf(page), 'Destroy').click();
  await dialogOf(page).locator('button:disabled', { hasText: 'Cancel' }).waitFor();
  await page.keyboard.press('Escape');

  expect(await dialogOf(page).isVisible()).toBe(true);
  release();
  await page.waitForURL(/operations/);
});

test('an approver is told by name what a request from the console removes', async () => {
  const { tenure, tokens } = await startCompany({ web: { approvals: ['remove-disk'] } });
  const spec = vApp([{ name: 'db', disks: [{ name: 'orders', sizeGb: 5 }] }], { team: 'web' });
  const [{ platformId, disks }] = (await tenure.provision(spec)).machines;
  await tenure.ask('lab', { action: 'remove-disk', machines: [platformId], disk: disks[1].platformId });
  const page = await openConsole(tenure, { at: '/approvals', token: tokens.approver });

  await button(card(page, 'Remove disk from lab'), 'Approve').click();

  expect(await dialogOf(page).innerText()).toContain('disk: orders; machines: db');
});

test('a resize that wipes an ephemeral disk needs the tick, and shows the loss before it is sent', async () => {
  const tenure = await startTenure();
  const osDisk = { createOption: 'FromImage', caching: 'ReadOnly', diffDiskSettings: { option: 'Local' } };
  const hardwareProfile = { vmSize: 'Standard_D2s_v3' };
  await tenure.provision(deploying(server('web', { hardwareProfile, storageProfile: { osDisk } })));
  const page = await openConsole(tenure, { at: '/deployments/lab' });
  await choose(page, 'Actions on web', 'Resize');
  await field(page, 'Or a named size').fill('Standard_D4s_v3');
  await field(page, 'Restart the machine if that is needed').check();

  await button(dialogOf(page), 'Resize').click();
  await sees(dialogOf(page), 'ephemeral');
  await field(page, 'Go ahead even if data would be lost').check();
  await button(page, 'Review the plan').click();

  await sees(dialogOf(page), 'empty');
  expect((await tenure.deployment('lab')).queue).toEqual([]);
  await confirm(page, 'Resize');
  await letWorkEnd(tenure);
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4 }]);
});
