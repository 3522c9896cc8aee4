import { startCompany, webShop } from '../support/teams.ts';
import { startTenure, vApp } from '../support/tenure.ts';
import {
  button,
  card,
  choose,
  confirm,
  dialogOf,
  field,
  fillIn,
  group,
  letWorkEnd,
  openConsole,
  sees,
  seesAt,
  useChromium,
} from './browser.ts';
import { expectNoFlaws } from './flaws.ts';

useChromium();

const review = (page) => button(page, 'Review the plan').click();

test('a taken name, a long tag, a long lease, a nested input, a wrong placement and the quota are each told at their field', async () => {
  const { tenure, tokens } = await startCompany({
    web: { quota: { cpus: 4 } },
    config: { lease: { maxTerm: '30d' } },
  });
  await tenure.provision(webShop());
  const page = await openConsole(tenure, { at: '/new', token: tokens.operator });
  await field(page, 'Made from').selectOption('Linux Server');

  await fillIn(page, { Name: 'shop', Tags: `note=${'long '.repeat(60)}`, Lease: '90d' });
  await review(page);
  await seesAt(field(page, 'Tags'), 'Tag note: Must be at most 256 characters.');
  await field(page, 'Tags').fill('');
  await review(page);
  await seesAt(field(page, 'Lease'), 'A lease may reach at most 30d ahead, so');
  await expectNoFlaws(page, 'lease-over-the-limit');
  await button(page, 'Use the longest allowed').click();
  expect(await field(page, 'Lease').inputValue()).toBe('30d');
  await review(page);
  await seesAt(field(page, 'Name'), 'There is already a deployment "shop"');
  await field(page, 'Name').fill('blog');

  await button(page, 'Add item').click();
  await fillIn(group(page, 'Item 1'), { Label: 'logs', Size: '0' });
  await review(page);
  await seesAt(field(page, 'Size'), 'Must be at least 1.');
  await field(page, 'Size').fill('5');

  await field(page, 'Placement').fill('Sandbx');
  await field(page, 'Placement').blur();
  await seesAt(field(page, 'Placement'), 'Did you mean "Sandbox"?');
  expect(await field(page, 'Label').inputValue()).toBe('logs');
  await field(page, 'Placement').fill('');

  await field(page, 'CPUs').fill('8');
  await review(page);
  await seesAt(page.locator('[name="catalog.inputs"]'), 'this needs 8 CPUs, and it has 3 CPUs left');
  await field(page, 'CPUs').fill('2');
  await review(page);
  await sees(dialogOf(page), 'label: logs, size: 5');
  await confirm(page, 'Provision');
  await letWorkEnd(tenure);
  expect((await tenure.deployment('blog')).machines).toMatchObject([{ cpus: 2, disks: [{}, { sizeGb: 5 }] }]);
});

test('Azure’s parameters are refused at their fields, and its lists and objects are typed without JSON', async () => {
  const tenure = await startTenure();
  const page = await openConsole(tenure, { at: '/new' });
  const parameters = {
    machineCount: { type: 'int', minValue: 1, maxValue: 20, metadata: { description: 'How many to make.' } },
    openPorts: { type: 'array' },
    extraTags: { type: 'object' },
  };
  const $schema = 'https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#';
  await field(page, 'Endpoint').selectOption('azure');
  await fillIn(page, {
    Name: 'portal',
    Template: JSON.stringify({ $schema, contentVersion: '1.0.0.0', parameters, resources: [] }),
    'Machine count': '1.5',
  });

  await review(page);
  await seesAt(field(page, 'Machine count'), 'Must be a whole number');
  await seesAt(group(page, 'Open ports'), 'Required: a list.');

  await field(page, 'Machine count').fill('99');
  await button(page, 'Add item').click();
  await field(page, 'Kind').selectOption('Number');
  await field(page, 'Value').fill('443');
  await button(page, 'Add entry').click();
  await fillIn(group(page, 'Entry 1'), { Key: 'env', Value: 'dev' });
  const sent = page.waitForRequest(/dryRun/);
  await review(page);

  expect((await sent).postDataJSON().template.parameters).toEqual({
    machineCount: 99,
    openPorts: [443],
    extraTags: { env: 'dev' },
  });
  await seesAt(field(page, 'Machine count'), 'Must be at most 20.');
  await expectNoFlaws(page, 'template-parameters');
});

test('the form takes several machines, networks and disks, and a refusal finds its row', async () => {
  const tenure = await startTenure();
  const page = await openConsole(tenure, { at: '/new' });
  await field(page, 'Endpoint').selectOption('vcd');
  await field(page, 'Name').fill('store');
  await button(page, 'Add another machine').click();
  await button(page, 'Add another machine').click();
  for (const [index, name] of ['mistake', 'web-1', 'db-1'].entries()) {
    await field(group(page, `Machine ${index + 1}`), 'Machine name').fill(name);
    await field(group(page, `Machine ${index + 1}`), 'Image').selectOption('Linux/ubuntu');
  }
  const db = group(page, 'Machine 3');
  await field(db, 'Memory (GB)').fill('8');
  for (const number of [1, 2]) {
    await button(db, 'Add network').click();
    await field(group(db, `Network ${number}`), 'Network').selectOption('lan');
    await button(db, 'Add disk').click();
    await fillIn(group(db, `Disk ${number}`), { 'Disk name': 'data', 'Size (GB)': `${number}0` });
  }
  await button(page, 'Remove machine 1').click();

  await review(page);
  const second = field(group(group(page, 'Machine 2'), 'Disk 2'), 'Disk name');
  await seesAt(second, '"data" is listed twice.');
  await expectNoFlaws(page, 'several-machines');
  await second.fill('logs');
  await review(page);
  await sees(dialogOf(page), /Memory\s*8 GB/);
  await confirm(page, 'Provision');
  await letWorkEnd(tenure);

  const machines = (await tenure.deployment('store')).machines.sort((a, b) => a.name.localeCompare(b.name));
  expect(machines).toMatchObject([
    { name: 'db-1', memoryMb: 8192, disks: [{}, { name: 'data', sizeGb: 10 }, { name: 'logs', sizeGb: 20 }] },
    { name: 'web-1' },
  ]);
  expect(machines[0].addresses).toHaveLength(2);
});

test('a resize is typed in GB, questions 8 MB, and asks for the restart with a button', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp([{ name: 'a', cpus: 2, memoryMb: 2048 }]));
  const page = await openConsole(tenure, { at: '/deployments/lab' });
  const send = () => button(dialogOf(page), 'Resize').click();
  await choose(page, 'Actions on a', 'Resize');
  await send();
  await seesAt(field(page, 'CPUs'), 'Give the CPUs, the memory or a named size.');

  const sent = [];
  page.on('request', (request) => request.method() === 'POST' && sent.push(request.postDataJSON().memoryMb));
  await field(page, 'Memory (GB)').fill('0.008');
  await sees(page, 'That is 8 MB');
  await send();
  await field(page, 'Memory (GB)').fill('4096');
  await sees(page, 'That is 4096 GB, not MB.');
  await send();
  await expectNoFlaws(page, 'implausible-memory');
  await field(page, 'Memory (GB)').fill('1');
  await send();
  await seesAt(field(page, 'Restart the machine if that is needed'), 'a may have to restart');
  await expectNoFlaws(page, 'needs-a-restart');
  await button(page, 'Allow the restart').click();
  await confirm(page, 'Resize');
  await letWorkEnd(tenure);

  expect(sent).toEqual([1024, 1024]);
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ memoryMb: 1024 }]);
});

test('an update begins with the present inputs, so that adding to a list keeps what is in it', async () => {
  const tenure = await startTenure();
  const inputs = { cpuCount: 2, disks: [{ label: 'logs', size: 5 }] };
  await tenure.provision({ name: 'shop', endpoint: 'vra8', catalog: { item: 'Linux Server', inputs } });
  const page = await openConsole(tenure, { at: '/deployments/shop' });
  await choose(page, 'More', 'Update inputs');
  await button(page, 'Add item').click();
  await fillIn(group(page, 'Item 2'), { Label: 'data', Size: '7' });
  const sent = page.waitForRequest(/shop\/operations/);

  await button(dialogOf(page), 'Update inputs').click();

  expect((await sent).postDataJSON().inputs).toEqual({
    disks: [...inputs.disks, { label: 'data', size: 7 }],
  });
});

test('the history, a request for approval, vRA 7’s inputs and a snapshot are told in plain words', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['destroy'] } });
  await tenure.api.put('/v1/schedules/nights', {
    timeZone: 'UTC',
    rules: [{ days: 'daily', stop: '22:00' }],
  });
  await tenure.provision(vApp(['a'], { team: 'web', schedule: 'nights' }));
  await tenure.succeed('lab', { action: 'snapshot', name: 'monday' });
  await tenure.api.patch('/v1/deployments/lab', { schedule: null });
  const page = await openConsole(tenure, { at: '/deployments/lab' });

  await sees(page, 'The deployment now has no schedule.');
  await choose(page, 'More', 'Destroy');
  await sees(card(page, 'Will be deleted'), 'monday · snapshot of a');

  const destroy = (
    await people.operator.post('/v1/deployments/lab/operations', { action: 'destroy', keepDisks: true })
  ).body;
  await people.approver.post(`/v1/operations/${destroy.id}/approve`);
  await tenure.finish(destroy);
  await page.goto(`/operations/${destroy.id}`);
  await sees(card(page, 'Receipt').getByRole('row', { name: /^monday/ }), /^Snapshot of a$/);
  await sees(card(page, 'Events'), 'keeps every data disk');
  await expectNoFlaws(page, 'plain-receipt');

  await page.goto('/new');
  await field(page, 'Endpoint').selectOption('vra7');
  await field(page, 'Made from').selectOption('Linux Server');
  await field(page, 'Server: Number of machines').waitFor();
  await field(page, 'Server: Memory (MB)').fill('8');
  await sees(page, 'That is 8 MB');
  await expectNoFlaws(page, 'vra7-inputs');
});
