import { body, nic, OFF, sizeItem, startVcd, TASK_MS } from './vcd-client.ts';
import { testWithVcdSchemas, vcdSchemaErrors } from '../support/vcd-schemas.ts';

const exchange = (vcd, token) =>
  vcd.post('/oauth/tenant/acme/token', {
    type: 'application/x-www-form-urlencoded',
    text: `grant_type=refresh_token&refresh_token=${token}`,
  });

describe('logging in', () => {
  test('only a version on offer is served', async () => {
    const vcd = await startVcd();
    await vcd.set({ versions: ['35.0', '36.0'] });

    expect((await vcd.get('/api/versions')).texts('Version')).toEqual(['35.0', '36.0']);
    expect((await vcd.get('/api/org')).http).toBe(406);
    expect((await exchange(vcd, 'simulated-api-token')).http).toBe(404);
  });

  test('the versions come as JSON to a client that prefers it', async () => {
    const vcd = await startVcd({ versions: ['37.0'] });

    const answer = await vcd.send('GET', '/api/versions', undefined, { accept: 'application/json, */*' });

    expect(answer.versionInfo).toEqual([{ version: '37.0' }]);
  });

  test('a logout may ask for XML', async () => {
    const vcd = await startVcd();
    const accept = 'application/*+xml;version=37.0, application/xml;version=37.0';

    expect((await vcd.send('DELETE', '/cloudapi/1.0.0/sessions', undefined, { accept })).http).toBe(204);
    expect((await vcd.get('/api/org')).http).toBe(401);
  });

  test('five wrong passwords lock the account', async () => {
    const vcd = await startVcd();
    const fail = async (times) => {
      for (let n = 0; n < times; n++)
        expect(await vcd.logIn('tenure@acme', 'wrong')).toMatchObject({ http: 401, raw: '' });
    };

    await fail(4);
    expect((await vcd.logIn()).http).toBe(200);
    await fail(5);
    expect((await vcd.logIn()).http).toBe(401);
  });

  test("an API token lasts, and a service account's works once", async () => {
    const vcd = await startVcd();
    await exchange(vcd, 'simulated-api-token');
    expect((await exchange(vcd, 'simulated-api-token')).http).toBe(200);

    const { refresh_token: successor } = await exchange(vcd, 'simulated-service-token');
    expect((await exchange(vcd, 'simulated-service-token')).error).toBe('invalid_grant');
    vcd.token = (await exchange(vcd, successor)).access_token;
    expect((await vcd.get('/cloudapi/1.0.0/sessions/current')).user.name).toBe('tenure-service');
  });

  test('the legacy token goes back under its own name, until the logout', async () => {
    const vcd = await startVcd();
    const { headers } = await vcd.logIn(undefined, undefined, '/api/sessions');
    const legacy = { 'x-vcloud-authorization': headers.get('x-vcloud-authorization') };

    expect((await vcd.send('GET', '/api/org', undefined, legacy)).http).toBe(200);
    await vcd.send('DELETE', '/api/sessions', undefined, legacy);
    expect((await vcd.send('GET', '/api/org', undefined, legacy)).http).toBe(401);
  });

  test('a session ends when idle, and when old however busy', async () => {
    const vcd = await startVcd({ sessionIdleMs: 10_000, sessionLifeMs: 25_000 });
    const after = async (ms) => (vcd.wait(ms), (await vcd.get('/api/org')).http);

    expect(await after(11_000)).toBe(401);
    await vcd.logIn();
    expect([await after(9000), await after(9000), await after(9000)]).toEqual([200, 200, 401]);
  });
});

describe('gone or forbidden', () => {
  test('both give the same 403, and only the parent tells them apart', async () => {
    const vcd = await startVcd();
    const [vapp, gone, hidden] = await vcd.vapp(['a', 'b']);
    await vcd.sim.outside(gone.id, 'delete');
    await vcd.set({ forbidden: ['b'] });

    for (const { href } of [gone, hidden])
      expect(await vcd.get(href)).toMatchObject({
        http: 403,
        minorErrorCode: 'ACCESS_TO_RESOURCE_IS_FORBIDDEN',
      });
    expect((await vcd.get(vapp.href)).all('Vm').map(({ name }) => name)).toEqual(['b']);
    expect((await vcd.get('/api/nothing')).http).toBe(404);
  });

  test('an unreadable VDC hides all that is in it', async () => {
    const vcd = await startVcd();
    const [vapp] = await vcd.vapp([]);
    await vcd.set({ forbidden: ['Sandbox'] });

    expect((await vcd.get(vcd.hrefs.Sandbox)).http).toBe(403);
    expect((await vcd.get(vapp.href)).http).toBe(403);
    expect(await vcd.find('vApp', 'name==shop')).toEqual([]);
  });

  test('a new owner takes no task, and hides the vApp from one who is no administrator', async () => {
    const vcd = await startVcd();
    const [vapp] = await vcd.vapp([]);
    const [colleague] = await vcd.find('user', 'name==colleague');

    expect(
      (await vcd.put(`${vapp.href}/owner`, body('Owner', `<User href="${colleague.href}"/>`))).http,
    ).toBe(204);
    expect((await vcd.get(`${vapp.href}/owner`)).first('User').name).toBe('colleague');
    await vcd.set({ orgAdministrator: false });
    expect((await vcd.get(vapp.href)).http).toBe(403);
  });
});

describe('queries', () => {
  test('a page holds 25 unless asked, and never more than 128', async () => {
    const vcd = await startVcd();
    const names = async (rest) =>
      (await vcd.query('vAppTemplate', rest)).all('VAppTemplateRecord').map(({ name }) => name);

    expect(await names('')).toHaveLength(25);
    expect(await names('')).not.toContain('ubuntu');
    expect(await names('page=2')).toContain('ubuntu');
    expect(await names('pageSize=2&sortDesc=name')).toEqual(['ubuntu-hot', 'ubuntu']);
    expect((await vcd.query('vAppTemplate', 'pageSize=500')).pageSize).toBe('128');
  });

  test("filters ignore case, expand *, and find templates' machines too", async () => {
    const vcd = await startVcd();
    await vcd.vapp(['Ubuntu', 'db,1']);
    const containers = async (filter) =>
      (await vcd.find('vm', filter)).map(({ containerName }) => containerName);

    expect(await containers('name==UBUNTU')).toEqual(['ubuntu', 'shop']);
    expect(await containers('(name==ubu*,name==db\\,1);isVAppTemplate==false')).toEqual(['shop', 'shop']);
    expect((await vcd.query('vm', 'filter=name==db,1')).http).toBe(400);
    expect((await vcd.query('vm', 'filter=colour==red')).http).toBe(400);
  });

  test('they lag behind what is made and what is deleted', async () => {
    const vcd = await startVcd();
    const { id } = await vcd.compose('shop');
    const count = async (ms) => (vcd.wait(ms), (await vcd.find('vApp', 'name==shop')).length);

    expect([await count(0), await count(200)]).toEqual([0, 1]);
    await vcd.sim.outside(id, 'delete');
    expect([await count(0), await count(200)]).toEqual([1, 0]);
  });
});

describe('XML', () => {
  test('elements out of order are refused, except in lenient mode', async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp(['a'], OFF);
    const swapped = () => vcd.reconfigure(vm, '<NumCoresPerSocket>1</NumCoresPerSocket><NumCpus>2</NumCpus>');

    expect(await swapped()).toMatchObject({
      http: 400,
      message: expect.stringContaining('cvc-complex-type'),
    });
    await vcd.set({ lenientOrder: true });
    expect((await swapped()).http).toBe(202);
  });

  test('a body needs its own media type, the right namespace, and an end', async () => {
    const vcd = await startVcd();
    const { type, text } = body('ComposeVAppParams', '', 'name="shop"');
    const send = async (sent) => (await vcd.post(`${vcd.hrefs.Sandbox}/action/composeVApp`, sent)).http;

    expect(await send({ type: 'application/xml', text })).toBe(415);
    expect(await send({ type, text: '<ComposeVAppParams name="shop"/>' })).toBe(400);
    expect(await send({ type, text: text.slice(0, -5) })).toBe(400);
    expect(await vcd.sim.inventory('deployment')).toEqual([]);
  });

  test('prefixes vary from one answer to the next', async () => {
    const vcd = await startVcd();
    const answers = [await vcd.get('/api/org'), await vcd.get('/api/org')];

    expect(answers.map(({ tag }) => tag).sort()).toEqual(['OrgList', 'ns0:OrgList']);
    for (const { xmlns } of answers) expect(xmlns).toBe('http://www.vmware.com/vcloud/v1.5');
  });

  test("users' text stays text", async () => {
    const vcd = await startVcd();
    const script = '<CustomizationScript>a &amp;&amp; b&#13;&lt;/x&gt; ]]&gt;</CustomizationScript>';
    const sections = `<GuestCustomizationSection><ovf:Info/>${script}</GuestCustomizationSection>`;
    const [vapp, vm] = await vcd.vapp([vcd.item('a', { sections })], OFF, '&quot;&gt;&lt;Vm/&gt;&amp;');

    expect(vapp.name).toBe('"><Vm/>&');
    expect(vm.texts('CustomizationScript')).toEqual(['a && b\r</x> ]]>']);
  });

  testWithVcdSchemas('the schema check finds a wrong order, and says in which document', async () => {
    const documents = [
      body('Owner', '<User href="u"/>'),
      body('Owner', '<User href="u"/><Link rel="up" href="u"/>'),
    ];
    const errors = await vcdSchemaErrors(documents.map(({ text }) => text));

    expect(errors).toContainEqual(expect.stringMatching(/^document-1.*Link.*not expected/));
    expect(errors.join()).not.toContain('document-0');
  });

  testWithVcdSchemas('every kind of answer is valid, with either kind of prefix', async () => {
    const vcd = await startVcd({ failingMachines: ['bad'] });
    const sections = `<ovf:VirtualHardwareSection><ovf:Info/><ovf:Item>${sizeItem(3, 2)}</ovf:Item></ovf:VirtualHardwareSection>`;
    const [vapp, a, b] = await vcd.vapp([vcd.item('a', { sections }), 'b']);
    const disk = await vcd.disk('data');
    await vcd.finish(vcd.plug('attach', b, disk));
    await vcd.finish(vcd.setNics(a, nic(), nic({ index: 1, network: 'dmz', mode: 'DHCP' })));
    await vcd.finish(vcd.snapshot(a));
    await vcd.finish(vcd.power(b, 'suspend'));
    const property = '<ovf:Property ovf:key="role" ovf:type="string" ovf:value="web"/>';
    const product = `<ovf:ProductSection><ovf:Info/>${property}</ovf:ProductSection>`;
    await vcd.finish(
      vcd.put(`${a.href}/productSections`, body('ProductSectionList', product, '', 'productSections')),
    );
    const failed = await vcd.finish(vcd.recompose(vapp, ['bad']));
    await vcd.compose('unfinished', ['c']);
    vcd.wait(TASK_MS / 2);
    const vdc = await vcd.get(vcd.hrefs.Sandbox);
    const below = ({ href }, paths) => paths.split(/\s+/).map((path) => `${href}/${path}`);
    const queries = (types) => types.split(/\s+/).map((type) => `/api/query?type=${type}`);
    const readTwice = async (hrefs) => {
      for (const href of hrefs.flatMap((each) => [each, each]))
        expect([href, (await vcd.get(href)).http]).toEqual([href, 200]);
    };

    await readTwice([
      ...['/api/versions', '/api/session', '/api/org', vdc.first('Link').href, ...Object.values(vcd.hrefs)],
      ...[vdc.first('ResourceEntity'), vdc.first('VdcStorageProfile'), vapp, a, b, disk, failed].map(
        ({ href }) => href,
      ),
      (await vcd.get(vcd.hrefs.Linux)).first('CatalogItem').href,
      ...below(
        vapp,
        'networkConfigSection leaseSettingsSection snapshotSection owner metadata productSections',
      ),
      ...below(
        a,
        `networkConnectionSection guestCustomizationSection guestcustomizationstatus vmCapabilities metadata
        metadata/vm.origin.name productSections virtualHardwareSection virtualHardwareSection/cpu virtualHardwareSection/memory`,
      ),
      ...below(disk, 'attachedVms owner metadata'),
      ...queries(
        'orgVdc catalog catalogItem vAppTemplate vApp vm vm&page=2 disk orgVdcNetwork orgVdcStorageProfile task user',
      ),
    ]);
    await vcd.delete(a.href);
    await vcd.logIn('administrator@System', 'provider-password', '/cloudapi/1.0.0/sessions/provider');
    await readTwice(queries('adminOrgVdc adminVApp adminVM&page=2 adminDisk'));

    expect(await vcdSchemaErrors(vcd.documents)).toEqual([]);
  });
});
