import { linuxServer, startTenure, vApp } from '../support/tenure.ts';
import {
  button,
  card,
  choose,
  confirm,
  field,
  letWorkEnd,
  openConsole,
  seesStatus,
  useChromium,
} from './browser.ts';

useChromium();

/** Goes through an action's dialog, and answers with the machines once the action has succeeded. */
function actingOn(tenure, page, name) {
  return async (menu, action, typed = {}) => {
    await page.goto(`/deployments/${name}`);
    await choose(page, menu, action);
    for (const [label, value] of Object.entries(typed)) {
      if (value === true) await field(page, label).check();
      else if (value.option) await field(page, label).selectOption(value.option);
      else await field(page, label).fill(value);
    }
    if (action === 'Run a platform action') await button(page, 'Review the plan').click();
    await confirm(page, action);
    await letWorkEnd(tenure);
    expect((await tenure.api.get('/v1/operations')).body.items[0]).toMatchObject({ status: 'succeeded' });
    return (await tenure.deployment(name)).machines;
  };
}

test('a machine’s menu acts on that machine alone', async () => {
  const tenure = await startTenure();
  await tenure.provision(
    vApp([
      { name: 'a', cpus: 2 },
      { name: 'b', cpus: 2 },
    ]),
  );
  const act = actingOn(tenure, await openConsole(tenure), 'lab');

  expect(
    await act('Actions on b', 'Resize', { CPUs: '4', 'Restart the machine if that is needed': true }),
  ).toMatchObject([{ cpus: 2 }, { cpus: 4 }]);
  expect(await act('Actions on b', 'Power off')).toMatchObject([{ power: 'on' }, { power: 'off' }]);
  expect(await act('Actions on b', 'Take snapshot')).toMatchObject([{ snapshots: [] }, { snapshots: [{}] }]);
  await act('Actions on b', 'Revert to snapshot');
  expect(await act('Actions on b', 'Delete snapshot')).toMatchObject([{}, { snapshots: [] }]);
  expect(await act('Actions on b', 'Remove machine', { 'Type b to confirm': 'b' })).toMatchObject([
    { name: 'a', power: 'on' },
  ]);
  expect(
    await act('More', 'Add machine', { 'Machine name': 'c', Image: { option: 'Linux/ubuntu' } }),
  ).toMatchObject([{ name: 'a' }, { name: 'c' }]);
});

test('the deployment’s menu snapshots all machines', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp(['a', 'b']));
  const act = actingOn(tenure, await openConsole(tenure), 'lab');

  expect(await act('More', 'Take snapshot', { 'Delete it after': '3d' })).toMatchObject(
    Array(2).fill({ snapshots: [{ expiresAt: expect.stringContaining('2030-01-10') }] }),
  );
  expect(await act('More', 'Delete snapshot')).toMatchObject([{ snapshots: [] }, { snapshots: [] }]);
});

test('a disk is grown, detached, attached again and removed, and a boot disk cannot be removed', async () => {
  const tenure = await startTenure();
  await tenure.provision(
    vApp([{ name: 'a', power: 'off', disks: [{ name: 'data', sizeGb: 5, keep: true }] }]),
  );
  const page = await openConsole(tenure);
  const act = actingOn(tenure, page, 'lab');
  const menu = 'Actions on the disk data';

  expect(await act(menu, 'Grow disk', { 'Size (GB)': '8' })).toMatchObject([{ disks: [{}, { sizeGb: 8 }] }]);
  expect(await act(menu, 'Detach disk')).toMatchObject([{ disks: [{ boot: true }] }]);
  expect(await act('Actions on a', 'Attach disk')).toMatchObject([{ disks: [{}, { sizeGb: 8 }] }]);
  expect(await act(menu, 'Remove disk', { 'Type data to confirm': 'data' })).toMatchObject([
    { disks: [{ boot: true }] },
  ]);

  await button(page, 'Actions on the disk boot').click();
  expect(await page.locator('.menu-items button').allTextContents()).toEqual(['Grow disk']);
});

test('a catalog deployment takes new inputs and the platform’s own actions, and can be released', async () => {
  const tenure = await startTenure();
  const [{ name }] = (await tenure.provision(linuxServer())).machines;
  const act = actingOn(tenure, await openConsole(tenure), 'shop');

  expect(
    await act('More', 'Update inputs', {
      CPUs: '2',
      'Restart the machine if that is needed': true,
    }),
  ).toMatchObject([{ cpus: 2 }]);
  expect(
    await act(`Actions on ${name}`, 'Run a platform action', {
      Action: { option: 'Cloud.vSphere.Machine.Shutdown' },
    }),
  ).toMatchObject([{ power: 'off' }]);
  await act('More', 'Release', { 'Type shop to confirm': 'shop' });

  expect((await tenure.deployment()).status).toBe('released');
  expect(await tenure.sim.inventory('machine')).toHaveLength(1);
});

test('a queued operation says what it waits behind, and can be cancelled', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer());
  await tenure.ask('shop', { action: 'reboot' });
  const { id } = await tenure.ask('shop', { action: 'power-off' });
  const page = await openConsole(tenure, { at: `/operations/${id}` });

  expect(await card(page, 'Steps').innerText()).toMatch(/Waiting for operation \w+ \(reboot\)/);
  await button(page, 'Cancel operation').click();
  await confirm(page, 'Cancel operation');
  await letWorkEnd(tenure);

  await seesStatus(page, 'Cancelled');
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
});
