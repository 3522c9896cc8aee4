import { body, DAY_MS, OFF, startVcd } from './vcd-client.ts';

const deleteItem = ({ href }) => `<DeleteItem href="${href}"/>`;
const powerOf = async (vcd, { id }) =>
  (await vcd.sim.journal()).power.filter(({ machine }) => machine === id).map(({ to }) => to);

describe('power', () => {
  test('a compose starts its machines unless told not to, and the links follow', async () => {
    const vcd = await startVcd();
    const [, on] = await vcd.vapp(['a']);
    const [, off] = await vcd.vapp(['a'], OFF, 'other');

    expect(on).toMatchObject({ status: '4', deployed: 'true' });
    expect(off).toMatchObject({ status: '8', deployed: 'false' });
    const telling = (vm) => vm.rels().filter((rel) => /powerO|deploy|remove/.test(rel));
    expect(telling(on)).toEqual(['power:powerOff', 'undeploy']);
    expect(telling(off)).toEqual(['power:powerOn', 'deploy', 'remove']);
  });

  test('powerOff leaves a machine deployed, and so not removable', async () => {
    const vcd = await startVcd();
    const [vapp, a] = await vcd.vapp(['a', 'b']);
    await vcd.finish(vcd.power(a, 'powerOff'));

    expect(await vcd.get(a.href)).toMatchObject({ status: '20', deployed: 'true' });
    expect((await vcd.get(vapp.href)).status).toBe('10');
    expect((await vcd.delete(a.href)).message).toMatch(/Stop the VM and try again.$/);
  });

  test('power calls are not idempotent', async () => {
    const vcd = await startVcd();
    const [vapp, vm] = await vcd.vapp(['a']);
    expect((await vcd.power(vm, 'powerOn')).http).toBe(400);
    await vcd.finish(vcd.undeploy(vapp));
    expect(await vcd.undeploy(vapp)).toMatchObject({
      http: 400,
      message: expect.stringContaining('is not running'),
    });
  });

  test('without tools a guest shutdown is accepted, and fails', async () => {
    const vcd = await startVcd({ guestTools: false });
    const [, vm] = await vcd.vapp(['a']);

    expect((await vcd.finish(vcd.undeploy(vm, 'shutdown'))).first('Error').message).toContain('VMware Tools');
    expect(await powerOf(vcd, vm)).toEqual(['on']);
  });

  test('the journal has every change, restarts included', async () => {
    const vcd = await startVcd();
    const [vapp, vm] = await vcd.vapp(['a']);
    for (const action of ['reboot', 'suspend', 'powerOn']) await vcd.finish(vcd.power(vapp, action));
    await vcd.finish(vcd.delete(`${vapp.href}?force=true`));

    expect(await powerOf(vcd, vm)).toEqual(['on', 'off', 'on', 'suspended', 'on', 'off']);
  });

  test('a recompose that does not say otherwise starts stopped siblings', async () => {
    const vcd = await startVcd();
    const [vapp, vm] = await vcd.vapp(['a'], OFF);
    await vcd.finish(vcd.recompose(vapp, ['b']));
    expect(await powerOf(vcd, vm)).toEqual([]);
    await vcd.finish(vcd.recompose(vapp, ['c'], ''));
    expect(await powerOf(vcd, vm)).toEqual(['on']);
  });
});

describe('removing', () => {
  test('stopped machines leave a running vApp in one task, and the rest never notice', async () => {
    const vcd = await startVcd();
    const [vapp, a, b, c] = await vcd.vapp(['a', 'b', 'c']);
    const remove = () => vcd.recompose(vapp, [a, b].map(deleteItem));
    expect((await remove()).http).toBe(400);
    expect((await vcd.delete(vapp.href)).message).toMatch(/Stop the vApp and try again.$/);

    for (const vm of [a, b]) await vcd.finish(vcd.undeploy(vm));
    await vcd.finish(remove());
    expect(await vcd.machineNames()).toEqual(['c']);
    expect(await powerOf(vcd, c)).toEqual(['on']);
  });

  test.each([
    ['destroyed', []],
    ['detached', ['data']],
  ])('an independent disk that was left attached is %s', async (attachedDiskOnDelete, left) => {
    const vcd = await startVcd({ attachedDiskOnDelete });
    const [vapp, vm] = await vcd.vapp(['a'], OFF);
    await vcd.sim.outside(vm.id, 'attach-disk', { name: 'data', sizeGb: 5 });
    expect(await vcd.sim.inventory('disk')).toContainEqual(
      expect.objectContaining({ sizeGb: 5, attachedTo: vm.id }),
    );

    await vcd.finish(vcd.delete(vapp.href));
    expect((await vcd.sim.inventory()).map(({ name }) => name)).toEqual(left);
  });
});

describe('leases', () => {
  const setLease = (vcd, { href }, seconds) =>
    vcd.put(
      `${href}/leaseSettingsSection/`,
      body(
        'LeaseSettingsSection',
        `<ovf:Info/><DeploymentLeaseInSeconds>${seconds}</DeploymentLeaseInSeconds>`,
      ),
    );

  test('a vApp is stopped after 7 days, and deleted 30 days later', async () => {
    const vcd = await startVcd();
    await vcd.vapp(['a']);
    const after = async (days) => (vcd.wait(days * DAY_MS), (await vcd.sim.inventory('machine'))[0]?.power);
    expect([await after(6), await after(1), await after(29), await after(1)]).toEqual([
      'on',
      'off',
      'off',
      undefined,
    ]);
  });

  test("a lease starts again when it is set, and cannot pass the organization's", async () => {
    const vcd = await startVcd({ sessionIdleMs: 9 * DAY_MS, sessionLifeMs: 9 * DAY_MS });
    const [vapp] = await vcd.vapp(['a']);
    for (const seconds of [0, 8 * 86_400]) expect((await setLease(vcd, vapp, seconds)).http).toBe(400);

    vcd.wait(6 * DAY_MS);
    await vcd.finish(setLease(vcd, vapp, 3 * 86_400));
    vcd.wait(2 * DAY_MS);
    expect((await vcd.get(vapp.href)).status).toBe('4');
  });
});
