// The guides' `sh` blocks. A test sets the scene that the guide describes, and fills in only what the reader has to.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { startWithIpam } from '../hooks/support.ts';
import { resource, stateOf, unmanaged } from '../import/support.ts';
import { bashFor } from '../support/bash.ts';
import { blocksIn, read } from '../support/docs.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const scriptsOf = (guide) => blocksIn(`docs/guides/${guide}.md`, 'sh');
const linesOf = (script) => script.trim().split('\n');
const quickly = { settings: { taskMs: 500 } };

describe('moving from Terraform', () => {
  const [movingIn, rehearsal, choosingNames] = scriptsOf('terraform');
  const withTerraform = spawnSync('which', ['terraform']).status === 0 ? test : test.skip;

  async function withState(file) {
    const tenure = await startTenure(quickly);
    const bash = bashFor(tenure);
    const { platformId, machines } = await unmanaged(tenure, vApp(['web'], { name: 'shop' }));
    const provider = 'provider["registry.terraform.io/vmware/vcd"]';
    const state = stateOf(
      resource('vcd_vapp', 'shop', platformId, { provider }),
      resource('vcd_vapp_vm', 'web', [machines[0].platformId], { provider }),
    );
    writeFileSync(bash.fileOf(file), JSON.stringify({ ...state, lineage: 'test' }));
    return { tenure, bash, platformId };
  }

  withTerraform('hands a vApp over, and the removals that it prints empty the state', async () => {
    const { tenure, bash, platformId } = await withState('terraform.tfstate');

    const printed = new Set((await bash.run(movingIn)).match(/terraform state rm .*/g));

    expect(await tenure.deployment('shop')).toMatchObject({ platformId, management: 'full' });
    expect(await bash.run('terraform state list')).toBe('vcd_vapp.shop\n');
    expect(existsSync(bash.fileOf('state.json'))).toBe(false);
    await bash.run([...printed].filter((line) => !movingIn.includes(line)).join('\n'));
    expect(await bash.run('terraform state list')).toBe('');
  });

  test('can be rehearsed', async () => {
    const tenure = await startTenure(quickly);
    const { platformId } = await tenure.provision(vApp(['web'], { name: 'checkout' }));

    // The guide says that the preview skips it, which exits with 1.
    const script = rehearsal.replace('PLATFORM_ID', platformId).replace(/^.* # skipped.*$/m, '! $&');
    expect(await bashFor(tenure).run(script)).toMatch(/skipped/);

    expect(await tenure.deployment('checkout')).toMatchObject({ platformId, management: 'full' });
  });

  test('takes the names from an edited list', async () => {
    const { tenure, bash, platformId } = await withState('state.json');
    const [save, load] = linesOf(choosingNames);

    await bash.run(save);
    const list = readFileSync(bash.fileOf('list.json'), 'utf8');
    writeFileSync(bash.fileOf('list.json'), list.replaceAll('"name": "shop"', '"name": "web-shop"'));
    await bash.run(load);

    expect(await tenure.deployment('web-shop')).toMatchObject({ platformId });
  });
});

test('onboarding takes three commands', async () => {
  const tenure = await startTenure(quickly);
  const { platformId } = await unmanaged(tenure, vApp(['web']));

  await bashFor(tenure).run(scriptsOf('onboarding')[0]);

  expect(await tenure.deployment('lab')).toMatchObject({ platformId, management: 'observe' });
});

test('a pipeline makes an environment for a pull request, and destroys it', async () => {
  const tenure = await startTenure(quickly);
  const bash = bashFor(tenure);
  const [onPush, onClose] = linesOf(scriptsOf('pull-requests')[0].replaceAll(' --auth iam', ''));
  const preview = read('examples/pull-request.yaml').replace('pr-42', 'pr-${env:PR_NUMBER}');
  writeFileSync(bash.fileOf('preview.yaml'), preview);

  await bash.run(onPush, { PR_NUMBER: '7' });
  expect(JSON.parse(read(bash.fileOf('deployment.json')))).toMatchObject({
    name: 'pr-7',
    machines: [{ addresses: [expect.any(String)] }],
  });

  await bash.run(onClose, { PR_NUMBER: '7' });
  expect(await tenure.sim.inventory('machine')).toEqual([]);
});

describe('an operation that is stuck', () => {
  const [cancelAndRetry, resolving] = scriptsOf('stuck');

  test('is cancelled and retried', async () => {
    const tenure = await startTenure(quickly);
    await tenure.provision();
    await tenure.sim.set({ taskFaults: [{ do: 'slow' }] });
    const stuck = await tenure.ask('shop', { action: 'reboot' });
    await tenure.idle();

    await bashFor(tenure).run(cancelAndRetry.replaceAll('ID', stuck.id));

    const { status, retriedBy } = await tenure.operation(stuck.id);
    expect([status, (await tenure.operation(retriedBy)).status]).toEqual(['cancelled', 'succeeded']);
  });

  test.each(linesOf(resolving))('is settled by %s', async (line) => {
    const faults = [{ method: 'POST', path: '/request', do: 'lose-request' }];
    const tenure = await startTenure({ settings: { faults } });
    const { id } = await tenure.submit('/deployments', linuxServer());
    await tenure.idle();
    const namesake = await (await vra8As(tenure.sim)).deploy('shop');
    expect((await tenure.finish({ id })).error.code).toBe('outcome-unknown');

    await bashFor(tenure).run(line.replace('PLATFORM_ID', namesake).replace('ID', id));

    expect((await tenure.operation(id)).resolution.outcome).toBe(line.split(' ')[4]);
  });
});

test.each([
  ['approve', 'succeeded'],
  ['reject', 'rejected'],
])('an approver finds a request, and can %s it', async (verb, status) => {
  const { tenure, people, tokens } = await startCompany({ ...quickly, web: { approvals: ['destroy'] } });
  await tenure.provision(webShop());
  const { id } = (await people.operator.delete('/v1/deployments/shop')).body;
  const [list, ...answers] = linesOf(scriptsOf('self-service')[1]);
  const answer = answers.find((line) => line.includes(verb)).replace('ID', id);
  const asApprover = (line) => bashFor(tenure).run(line, { TENURE_TOKEN: tokens.approver });

  expect(await asApprover(list)).toContain(id);
  await asApprover(answer);

  expect((await tenure.finish({ id })).status).toBe(status);
});

test('patch night is booked', async () => {
  const tenure = await startTenure(quickly);
  for (const name of ['shop', 'store'])
    await tenure.provision(linuxServer(name, { tags: { patch: 'monthly' } }));
  const script = scriptsOf('patch-night')[0];

  await bashFor(tenure).run(script);
  const [{ id }] = (await tenure.api.get('/v1/rollouts')).body.items;

  expect((await tenure.api.get(`/v1/rollouts/${id}`)).body).toMatchObject({
    startAt: '2030-01-12T01:00:00.000Z',
  });
});

test('an address is given back once the hook is up again', async () => {
  const { tenure, hook, handle, leased } = await startWithIpam(quickly);
  await tenure.provision(vApp(['web'], { name: 'store' }));
  hook.handle = () => ({ statusCode: 400 });
  await tenure.act('store', { action: 'destroy' });
  expect(leased()).toHaveLength(1);
  hook.handle = handle;

  await bashFor(tenure).run(scriptsOf('dns-and-ipam')[0]);

  expect(leased()).toEqual([]);
});

test('first contact checks, surveys, tries and records', async () => {
  const tenure = await startTenure(quickly);
  const bash = bashFor(tenure);
  writeFileSync(bash.fileOf('small.yaml'), JSON.stringify(vApp(['web'])));

  const printed = await bash.run(
    scriptsOf('first-contact')
      .filter((script) => script.startsWith('npx tenure doctor'))
      .join(''),
  );

  expect(printed).toContain('Nothing of the trial is left');
  expect(JSON.parse(read(bash.fileOf('trial.har'))).log.entries).not.toEqual([]);
  expect(await tenure.sim.inventory('machine')).toEqual([]);
});

test('curl gets the OpenAPI document', async () => {
  const tenure = await startTenure(quickly);
  const bash = bashFor(tenure);
  const { url, token } = tenure.service;

  await bash.run(linesOf(blocksIn('docs/reference/api.md', 'sh')[0])[0], { URL: url, TOKEN: token });

  expect(JSON.parse(read(bash.fileOf('tenure.json'))).openapi).toMatch(/^3\./);
});
