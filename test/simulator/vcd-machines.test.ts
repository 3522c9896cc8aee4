import { body, diskEntry, nic, OFF, sizeItem, startVcd, TASK_MS } from './vcd-client.ts';

const cpus = (count) => `<NumCpus>${count}</NumCpus><NumCoresPerSocket>1</NumCoresPerSocket>`;
const disks = (...entries) => `<DiskSection>${entries.join('')}</DiskSection>`;
const boot = (sizeMb = 16_384) => diskEntry(0, sizeMb, '2000');
const hotAdd = '<MemoryHotAddEnabled>true</MemoryHotAddEnabled><CpuHotAddEnabled>true</CpuHotAddEnabled>';

describe('at creation', () => {
  test.each([
    [true, { cpus: 4, memoryMb: 8192 }, [16, 10]],
    [false, { cpus: 1, memoryMb: 1024 }, [16]],
  ])('with sizesAtCreation %s, a machine has %j', async (sizesAtCreation, size, diskSizes) => {
    const vcd = await startVcd({ sizesAtCreation });
    const disk = `<rasd:ElementName>data</rasd:ElementName><rasd:HostResource vcloud:capacity="10240"/>
      <rasd:InstanceID>9</rasd:InstanceID><rasd:ResourceType>17</rasd:ResourceType>`;
    const items = [sizeItem(3, 4), sizeItem(4, 8192), disk].map((item) => `<ovf:Item>${item}</ovf:Item>`);
    const sections = `<ovf:VirtualHardwareSection><ovf:Info/>${items.join('')}</ovf:VirtualHardwareSection>`;
    await vcd.vapp([vcd.item('a', { sections })]);

    expect(await vcd.sim.inventory('machine')).toMatchObject([size]);
    expect((await vcd.sim.inventory('disk')).map(({ sizeGb }) => sizeGb)).toEqual(diskSizes);
  });

  test('a machine shows its operating system, and its NICs among its hardware', async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp([vcd.item('a', { nics: nic() })], OFF);

    expect(vm.all('OperatingSystemSection')).toHaveLength(1);
    expect(vm.texts('Connection')).toEqual(['lan']);
    expect((await vcd.get(vm.href)).raw).toMatch(/Connection [^>]*:ipAddress="10.30.0.2"/);
  });

  test('hot-add flags and MAC addresses are ignored, and can be set afterwards', async () => {
    const vcd = await startVcd();
    const mac = '00:50:56:aa:bb:cc';
    const [, vm] = await vcd.vapp(
      [vcd.item('a', { nics: nic({ mac }), last: `<VmCapabilities>${hotAdd}</VmCapabilities>` })],
      OFF,
    );
    expect(vm.texts('CpuHotAddEnabled')).toEqual(['false']);
    expect(vm.texts('MACAddress')).not.toEqual([mac]);

    await vcd.finish(
      vcd.put(`${vm.href}/vmCapabilities`, body('VmCapabilities', hotAdd, '', 'vmCapabilitiesSection')),
    );
    await vcd.finish(vcd.setNics(vm, nic({ mac })));
    const after = await vcd.get(vm.href);
    expect([...after.texts('CpuHotAddEnabled'), ...after.texts('MACAddress')]).toEqual(['true', mac]);
  });

  test.each([
    [true, 'none'],
    [false, 'lan'],
  ])('with nicsNeedAssignment %s, a NIC without one is on %s', async (nicsNeedAssignment, network) => {
    const vcd = await startVcd({ nicsNeedAssignment });
    const [, vm] = await vcd.vapp([vcd.item('a', { assign: false })]);
    expect(vm.first('NetworkConnection').network).toBe(network);
  });
});

describe('size', () => {
  test('a running machine can only grow, and only with hot-add', async () => {
    const vcd = await startVcd();
    const [, cold, hot] = await vcd.vapp(['cold', vcd.item('hot', { source: 'ubuntu-hot' })]);
    expect((await vcd.reconfigure(cold, cpus(2))).http).toBe(400);

    await vcd.finish(vcd.reconfigure(hot, cpus(4)));
    await vcd.finish(
      vcd.put(`${hot.href}/virtualHardwareSection/memory`, body('Item', sizeItem(4, 2048), '', 'rasdItem')),
    );
    expect((await vcd.reconfigure(hot, cpus(2))).http).toBe(400);
    expect((await vcd.sim.inventory('machine'))[1]).toMatchObject({ cpus: 4, memoryMb: 2048, power: 'on' });
  });

  test('a spec that is not marked as modified does nothing, and a description left out is lost', async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp(['a'], OFF);
    await vcd.finish(vcd.reconfigure(vm, cpus(2), false));

    const after = await vcd.get(vm.href);
    expect(after.texts('NumCpus')).toEqual(['1']);
    expect(vm.texts('Description')).toContain('ours');
    expect(after.texts('Description')).not.toContain('ours');
  });
});

describe('disks', () => {
  test('the list is replaced: what is left out is destroyed', async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp(['a']);
    await vcd.finish(vcd.reconfigure(vm, disks(boot(), diskEntry(1, 1024))));
    await vcd.finish(vcd.reconfigure(vm, disks(diskEntry(1, 2048, '2001'))));

    expect(await vcd.sim.inventory('disk')).toMatchObject([
      { id: `${vm.id}/disk/2001`, sizeGb: 2, attachedTo: vm.id },
    ]);
    await vcd.sim.outside(`${vm.id}/disk/2001`, 'delete');
    expect((await vcd.get(vm.href)).all('DiskSettings')).toEqual([]);
  });

  test("a disk cannot shrink, take the controller's unit, or grow under a snapshot", async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp(['a']);
    const refusal = async (...entries) => (await vcd.reconfigure(vm, disks(...entries))).message;

    expect(await refusal(boot(8192))).toContain('cannot be reduced');
    expect(await refusal(boot(), diskEntry(7, 1024))).toContain('unit 7');
    await vcd.finish(vcd.snapshot(vm));
    expect(await refusal(boot(32_768))).toContain('snapshot');
  });

  test('an independent disk can be resized and deleted only while detached', async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp(['a']);
    const disk = await vcd.disk('data');
    const grow = () => vcd.put(disk.href, body('Disk', '', 'name="data" sizeMb="4096"'));
    await vcd.finish(vcd.plug('attach', vm, disk));

    expect((await vcd.get(`${disk.href}/attachedVms`)).first('VmReference').href).toBe(vm.href);
    for (const attempt of [grow, () => vcd.delete(disk.href), () => vcd.snapshot(vm)])
      expect((await attempt()).message).toContain('attached');
    await vcd.finish(vcd.plug('detach', vm, disk));
    await vcd.finish(grow());
    expect((await vcd.get(disk.href)).sizeMb).toBe('4096');
    await vcd.finish(vcd.delete(disk.href));
    expect((await vcd.get(disk.href)).http).toBe(403);
  });
});

describe('networks', () => {
  test('a DHCP address and the end of customization come after the task', async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp([vcd.item('a', { nics: nic({ mode: 'DHCP' }) })], OFF);
    const after = async (ms) => {
      vcd.wait(ms);
      const progress = await vcd.get(`${vm.href}/guestcustomizationstatus`);
      return [...progress.texts('GuestCustStatus'), ...(await vcd.get(vm.href)).texts('IpAddress')];
    };
    await vcd.power(vm, 'powerOn');

    expect(await after(TASK_MS)).toEqual(['GC_PENDING']);
    expect(await after(200)).toEqual(['GC_COMPLETE', expect.stringMatching(/^10\.30\./)]);
  });

  test('an address off the subnet is refused at once, and one that is taken only in the task', async () => {
    const vcd = await startVcd();
    const [, a] = await vcd.vapp(['a']);
    const [, b] = await vcd.vapp(['b'], '', 'other');
    const ask = (address) => vcd.setNics(b, nic({ mode: 'MANUAL', address }));

    expect((await ask('10.99.0.5')).http).toBe(400);
    expect((await vcd.finish(ask(a.texts('IpAddress')[0]))).status).toBe('error');
    expect((await vcd.finish(ask('10.30.9.9'))).status).toBe('success');
  });

  test('a NIC that is left out is removed, though not the primary one while running', async () => {
    const vcd = await startVcd();
    const second = nic({ index: 1, network: 'dmz' });
    const [, vm] = await vcd.vapp([vcd.item('a', { nics: nic() + second })]);
    expect(vm.texts('IpAddress')).toEqual(['10.30.0.2', '10.40.0.10']);

    expect((await vcd.setNics(vm, second)).http).toBe(400);
    await vcd.finish(vcd.setNics(vm, nic()));
    expect((await vcd.get(vm.href)).texts('IpAddress')).toEqual(['10.30.0.2']);
  });

  test('a network leaves only a stopped vApp, but a list that removes nothing always passes', async () => {
    const vcd = await startVcd();
    const [vapp] = await vcd.vapp(['a']);
    const names = async () =>
      (await vcd.get(vapp.href)).all('NetworkConfig').map(({ networkName }) => networkName);
    expect((await vcd.setNetworks(vapp, 'lan')).http).toBe(409);

    await vcd.finish(vcd.undeploy(vapp));
    await vcd.finish(vcd.setNetworks(vapp, 'lan'));
    expect(await names()).toEqual(['lan']);
    const [id] = /network\/[^/]+/.exec(vapp.first('NetworkConfig').first('Link').href);
    await vcd.finish(vcd.delete(`/api/${id}`));
    expect(await names()).toEqual([]);

    await vcd.finish(vcd.power(vapp, 'powerOn'));
    expect((await vcd.setNetworks(vapp)).http).toBe(202);
  });
});

test('a second snapshot replaces the first', async () => {
  const vcd = await startVcd();
  const [, vm] = await vcd.vapp(['a'], OFF);
  for (const count of [2, 4]) {
    await vcd.finish(vcd.snapshot(vm));
    await vcd.finish(vcd.reconfigure(vm, cpus(count)));
  }

  await vcd.finish(vcd.post(`${vm.href}/action/revertToCurrentSnapshot`));
  expect(await vcd.sim.inventory('machine')).toMatchObject([{ cpus: 2 }]);
  await vcd.finish(vcd.post(`${vm.href}/action/removeAllSnapshots`));
  expect((await vcd.get(vm.href)).rels()).not.toContain('snapshot:revertToCurrent');
});

test("metadata is merged by tasks, and the system's own is read-only", async () => {
  const vcd = await startVcd();
  const [, vm] = await vcd.vapp(['a']);
  const entry = '<Key>team</Key><TypedValue xsi:type="MetadataStringValue"><Value>shop</Value></TypedValue>';
  await vcd.sim.outside(vm.id, 'tag', { key: 'backup', value: 'daily' });
  await vcd.finish(
    vcd.post(`${vm.href}/metadata`, body('Metadata', `<MetadataEntry>${entry}</MetadataEntry>`)),
  );
  expect(await vcd.find('vm', 'metadata:team==STRING:shop;metadata:backup==STRING:daily')).toHaveLength(1);

  await vcd.finish(vcd.delete(`${vm.href}/metadata/backup`));
  expect((await vcd.delete(`${vm.href}/metadata/vm.origin.name`)).http).toBe(403);
  expect((await vcd.get(`${vm.href}/metadata`)).texts('Key')).toEqual(['vm.origin.name', 'team']);
});
