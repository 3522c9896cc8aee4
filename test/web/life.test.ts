import { readFileSync } from 'node:fs';
import { builtFrom, linuxServer, startTenure, vApp } from '../support/tenure.ts';
import {
  button,
  card,
  choose,
  confirm,
  dialogOf,
  field,
  heading,
  letWorkEnd,
  link,
  openConsole,
  sees,
  seesStatus,
  useChromium,
} from './browser.ts';

useChromium();

const DAY = 86_400_000;
const endOf = async (tenure, name) => Date.parse((await tenure.deployment(name)).lease.expiresAt);

test('a person provisions, adds a disk, powers off, extends and destroys', async () => {
  const tenure = await startTenure();
  const page = await openConsole(tenure);
  await sees(page, 'No deployments yet');

  await link(page, 'New deployment').click();
  await field(page, 'Name').fill('shop');
  await field(page, 'Made from').selectOption('Linux Server');
  await field(page, 'CPUs').fill('2');
  await field(page, 'Lease').fill('2d');
  await button(page, 'Review the plan').click();
  await sees(page.getByRole('list', { name: 'Plan' }), 'Linux Server');
  expect(await dialogOf(page).innerText()).toMatch(/Lease\s+2d[^]*CPUs\s+2/);
  expect(await tenure.sim.inventory()).toEqual([]);
  await confirm(page, 'Provision');
  await sees(card(page, 'Steps'), 'Waiting for vra8 to finish');
  await letWorkEnd(tenure);
  await seesStatus(page, 'Succeeded');
  const [machine] = await tenure.sim.inventory('machine');
  expect(machine).toMatchObject({ cpus: 2, power: 'on' });

  await link(page, 'shop').click();
  await choose(page, `Actions on ${machine.name}`, 'Add disk');
  await field(page, 'Disk name').fill('data');
  await field(page, 'Size (GB)').fill('20');
  await field(page, 'Keep it when the machine is destroyed').check();
  await confirm(page, 'Add disk');
  await letWorkEnd(tenure);
  await sees(card(page, 'Machines and disks'), 'data, keep');

  await button(page, 'Power off').click();
  await confirm(page, 'Power off');
  await letWorkEnd(tenure);
  await sees(page, 'admin stopped it at');
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  expect(await button(page, 'Power off').count()).toBe(0);

  const end = await endOf(tenure, 'shop');
  await button(page, 'Extend by 7 days').click();
  await sees(page, '9 days left');
  expect(await endOf(tenure, 'shop')).toBe(end + 7 * DAY);
  await letWorkEnd(tenure);

  await choose(page, 'More', 'Destroy');
  await sees(card(page, 'Will be deleted'), machine.name);
  expect(await card(page, 'Will be kept').getByRole('listitem').allTextContents()).toEqual([
    `data · 20 GB disk of ${machine.name}`,
  ]);
  await field(page, 'Type shop to confirm').fill('sho');
  expect(await button(dialogOf(page), 'Destroy').isDisabled()).toBe(true);
  await field(page, 'Type shop to confirm').fill('shop');
  await confirm(page, 'Destroy');
  await letWorkEnd(tenure);
  await sees(card(page, 'Receipt').getByRole('row', { name: /^data/ }), /^Kept$/);
  expect(await tenure.sim.inventory()).toMatchObject([{ kind: 'disk', sizeGb: 20 }]);

  await link(page.getByRole('navigation'), 'Fleet').click();
  await link(page, 'Disks').click();
  await choose(page, 'Actions on the disk data', 'Delete');
  await field(page, 'Type data to confirm').fill('data');
  await confirm(page, 'Delete disk');
  await letWorkEnd(tenure);
  await sees(page, 'No kept disks');
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('the form makes machines from vCD’s images, a vRA 7 item from its inputs, and an Azure template from its parameters', async () => {
  const tenure = await startTenure();
  const page = await openConsole(tenure);
  async function provision(name, endpoint, fill) {
    await page.goto('/new');
    await field(page, 'Name').fill(name);
    await field(page, 'Endpoint').selectOption(endpoint);
    await fill();
    await button(page, 'Review the plan').click();
    await confirm(page, 'Provision');
    await letWorkEnd(tenure);
    await seesStatus(page, 'Succeeded');
    return (await tenure.deployment(name)).machines;
  }

  const onVcd = await provision('store', 'vcd', async () => {
    await field(page, 'Machine name').fill('db-1');
    await field(page, 'Image').selectOption('Linux/ubuntu');
    await button(page, 'Add network').click();
    await field(page, 'Network').selectOption('lan');
    await button(page, 'Add disk').click();
    await field(page, 'Disk name').fill('data');
    await field(page, 'Size (GB)').fill('30');
  });
  const onVra7 = await provision('ledger', 'vra7', async () => {
    await field(page, 'Made from').selectOption('Linux Server');
    await field(page, 'Server: CPUs').fill('2');
  });
  const onAzure = await provision('portal', 'azure', async () => {
    await field(page, 'Template').fill(readFileSync('examples/azuredeploy.json', 'utf8'));
    const parameters = {
      Prefix: 'portal',
      Count: '2',
      'Ssh public key': 'ssh-ed25519 AAAA',
      'Vnet name': 'shared-vnet',
      'Subnet name': 'internal',
    };
    for (const [name, value] of Object.entries(parameters)) await field(page, name).fill(value);
  });

  expect(onVcd).toMatchObject([{ name: 'db-1', disks: [{ boot: true }, { name: 'data', sizeGb: 30 }] }]);
  expect(onVra7).toMatchObject([{ cpus: 2 }]);
  expect(onAzure.map(({ name }) => name)).toEqual(['portal-1', 'portal-2']);
});

test('a failed operation shows the platform’s words and what to do, and its retry carries on', async () => {
  const tenure = await startTenure();
  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'The datastore is full.' }] });
  const failed = await tenure.finish(await tenure.submit('/deployments', builtFrom(['web-1'])));
  const page = await openConsole(tenure, { at: '/deployments/lab' });

  await link(page, 'View the operation').click();
  await sees(page.getByRole('alert'), 'The datastore is full.');
  await sees(page.getByRole('alert'), 'retry: it carries on');
  await button(page, 'Retry').click();
  await confirm(page, 'Retry');
  await letWorkEnd(tenure);

  await seesStatus(page, 'Succeeded');
  expect(await link(page, 'An earlier operation').getAttribute('href')).toBe(`/operations/${failed.id}`);
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
});

test('drift is repaired after its plan has been shown, or accepted', async () => {
  const tenure = await startTenure();
  const { machines } = await tenure.provision(vApp([{ name: 'web-1', cpus: 2 }]));
  const page = await openConsole(tenure);
  async function driftAnd(verb, look = () => undefined) {
    await tenure.sim.outside(machines[0].platformId, 'resize', { cpus: 4 });
    await tenure.succeed('lab', { action: 'refresh' });
    await page.goto('/deployments/lab');
    await button(page, verb).click();
    await look();
    await confirm(page, verb);
    await letWorkEnd(tenure);
    await card(page, 'Drift').waitFor({ state: 'detached' });
    return (await tenure.sim.inventory('machine'))[0].cpus;
  }

  expect(await driftAnd('Repair drift', () => sees(page.getByRole('list', { name: 'Plan' }), 'CPUs'))).toBe(
    2,
  );
  expect(await driftAnd('Accept drift')).toBe(4);
});

test('a kept disk is attached to another deployment’s machine', async () => {
  const tenure = await startTenure();
  await tenure.provision(
    vApp([{ name: 'db-1', disks: [{ name: 'orders', sizeGb: 5, keep: true }] }], { name: 'old' }),
  );
  await tenure.succeed('old', { action: 'destroy' });
  await tenure.provision(vApp(['db-2']));
  const page = await openConsole(tenure, { at: '/disks' });

  await choose(page, 'Actions on the disk orders', 'Attach to a machine');
  await field(page, 'Machine').selectOption('lab / db-2');
  await confirm(page, 'Attach disk');
  await letWorkEnd(tenure);

  await sees(page, 'No kept disks');
  expect((await tenure.deployment('lab')).machines[0].disks).toMatchObject([
    { boot: true },
    { name: 'orders' },
  ]);
});

test('the keyboard alone finds a deployment and reboots it, and gets the focus back from a dialog', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer());
  const page = await openConsole(tenure);
  const hasFocus = (target) => target.evaluate((element) => element.matches(':focus'));
  async function tabToAndPress(target) {
    await target.waitFor();
    for (let presses = 0; presses < 40 && !(await hasFocus(target)); presses++)
      await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  }
  async function openReboot() {
    await tabToAndPress(button(page, 'More'));
    await tabToAndPress(button(page, 'Reboot'));
    await heading(page, 'Reboot: shop').waitFor();
  }

  await tabToAndPress(link(page, 'shop'));
  await openReboot();
  await page.keyboard.press('Escape');
  await dialogOf(page).waitFor({ state: 'detached' });
  expect(await hasFocus(button(page, 'More'))).toBe(true);
  await openReboot();
  await page.keyboard.type('It hangs');
  await page.keyboard.press('Enter');
  await sees(page, 'Reboot is under way');

  expect((await tenure.api.get('/v1/operations')).body.items[0]).toMatchObject({
    action: 'reboot',
    reason: 'It hangs',
  });
});
