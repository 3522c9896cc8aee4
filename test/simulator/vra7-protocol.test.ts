// What the simulated vRA 7 does to a client that is not careful.
import { jsonApi } from '../support/http.ts';
import { simulator } from '../support/simulator.ts';
import { StillClock } from '../support/still-clock.ts';
import { vra7As } from '../support/vra7.ts';

const DAY = 86_400_000;

async function start(vra7 = {}) {
  const clock = new StillClock();
  const sim = await simulator(clock, { settings: { vra7 } });
  return { sim, vra: await vra7As(sim), wait: (ms = 10_000) => clock.jumpTo(clock.time + ms) };
}

async function withMachine(vra7 = {}) {
  const started = await start(vra7);
  const request = await started.vra.deploy('Linux Server');
  started.wait();
  const [deployment, machine] = (await started.sim.inventory()).map(({ id }) => id);
  return { ...started, request, deployment, machine };
}

const namesOf = (things) => things.map(({ name }) => name);

test('pages count from 1 and hold 20, and without an order they can overlap', async () => {
  const { vra } = await start();
  const idsOn = async (query) =>
    (await vra.read(`/entitledCatalogItemViews?${query}`)).content.map(({ catalogItemId }) => catalogItemId);
  async function distinctIn(order) {
    const ids = [];
    for (let page = 1; page <= 15; page++) ids.push(...(await idsOn(`limit=2&page=${page}${order}`)));
    return new Set(ids).size;
  }

  expect((await vra.read('/entitledCatalogItemViews')).metadata).toEqual({
    size: 20,
    totalElements: 30,
    totalPages: 2,
    number: 1,
    offset: 0,
  });
  expect((await vra.api.get('/entitledCatalogItemViews?page=0')).status).toBe(400);
  expect(await distinctIn('')).toBeLessThan(30);
  expect(await distinctIn('&$orderby=name asc')).toBe(30);
});

test('filters follow the documented grammar, with paths of their own', async () => {
  const { vra } = await start();
  const filtered = (filter) => vra.api.get(`/entitledCatalogItemViews?$orderby=name asc&$filter=${filter}`);
  const found = async (filter) => namesOf((await filtered(filter)).body.content);

  expect(await found("startswith(name,'Linux') and not (substringof('old',name))")).toEqual(['Linux Server']);
  expect(await found("tolower(name) eq 'web farm' or length(name) lt 9 or name eq 'it''s'")).toEqual([
    'Two Tier',
    'Web Farm',
  ]);
  for (const filter of ["serviceRef.label eq 'Servers'", "name eq 'open", 'name eq'])
    expect((await filtered(filter)).body.errors).toMatchObject([{ code: 10101 }]);
});

test('a token lapses or is revoked, and errors carry the product’s codes', async () => {
  const { sim, vra, wait, machine } = await withMachine();
  const codeAt = async (path) => (await vra.read(path)).errors[0].code;
  const identity = jsonApi(`${sim.config.endpoints.vra7.url}/identity/api/tokens`);
  const other = await vra7As(sim);

  expect(await codeAt('/requests/none')).toBe(20111);
  expect(await codeAt('/entitledCatalogItems/none')).toBe(20116);
  expect(await codeAt(`/resources/${machine}/actions/none/requests/template`)).toBe(50505);
  expect((await identity.delete(`/${other.token}`)).status).toBe(204);
  expect((await other.api.get('/resources')).status).toBe(401);
  wait(8 * 3_600_000);
  expect((await vra.api.get('/resources')).status).toBe(401);
});

test('a repeated request makes a second deployment, and Location names the appliance', async () => {
  const { sim, vra, request } = await withMachine();

  await vra.deploy('Linux Server');

  expect(request.status).toBe(201);
  expect(request.headers.get('location')).toMatch(/^https:\/\/vra7-appliance\.invalid\//);
  expect(namesOf(await sim.inventory('deployment'))).toEqual(
    Array(2).fill(expect.stringMatching(/^Linux Server-\d{8}$/)),
  );
});

test('a machine name that is taken fails the request, which is rolled back whole', async () => {
  const { vra, wait } = await start();
  const named = (data) => (data.Web.data.Hostname = 'www');
  await vra.deploy('Web Farm', named);
  wait();

  const { id } = await vra.deploy('Web Farm', named);
  wait();

  expect(await vra.read(`/requests/${id}`)).toMatchObject({
    phase: 'FAILED',
    state: 'PROVIDER_FAILED',
    requestCompletion: { completionDetails: expect.stringContaining('already exists') },
  });
  expect((await vra.read(`/requests/${id}/resourceViews`)).content).toEqual([]);
});

test('power shows in a different place in each shape, and the actions follow it', async () => {
  const { vra, wait, deployment, machine } = await withMachine();
  const whileOn = await vra.actionsOn(machine);

  const answer = await vra.run(machine, 'Power Off');

  expect(answer).toMatchObject({ status: 201, body: undefined });
  expect((await vra.read(`/resourceViews/${machine}`)).status).toBe('TurningOff');
  wait();
  const view = await vra.read(`/resourceViews/${machine}?withExtendedData=true`);
  const resource = await vra.read(`/resources/${machine}`);
  expect([view.status, view.data.MachineStatus, view.data.PowerOn, view.data.PowerOff]).toEqual([
    'Off',
    undefined,
    true,
    undefined,
  ]);
  expect(resource.status).toBe('ACTIVE');
  expect(resource.resourceData.entries).toContainEqual({
    key: 'MachineStatus',
    value: { type: 'string', value: 'Off' },
  });
  expect((await vra.read(`/deployments/${deployment}`)).components[0].data.MachineStatus).toBe('Off');
  expect(namesOf(whileOn)).not.toContain('Power On');
  const { id } = whileOn.find(({ name }) => name === 'Reboot');
  expect((await vra.api.get(`/resources/${machine}/actions/${id}/requests/template`)).status).toBe(400);
});

test('a Reconfigure drops what it does not know, and deletes a disk that is left out', async () => {
  const { sim, vra, wait, machine } = await withMachine();
  await sim.outside(machine, 'power-off');
  await sim.outside(machine, 'attach-disk', { name: 'data', sizeGb: 5 });

  const { id } = await vra.run(machine, 'Reconfigure', (data) => {
    data.MachineStatus = 'On';
    data.disks.pop();
  });
  wait();

  expect((await vra.read(`/requests/${id}`)).phase).toBe('SUCCESSFUL');
  expect(await sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  expect(await sim.inventory('disk')).toHaveLength(1);
});

test('a request that was sent with a null in place of a NIC’s data can be read back', async () => {
  const { vra, wait, machine } = await withMachine();

  const { id } = await vra.run(machine, 'Reconfigure', (data) => {
    data.nics[0].data = null;
  });
  wait();

  expect((await vra.read(`/requests/${id}`)).phase).toBe('SUCCESSFUL');
});

test('Change Lease with its default date expires the deployment, which is later destroyed', async () => {
  const { sim, vra, wait, request, deployment } = await withMachine();

  await vra.run(deployment, 'Change Lease');
  wait();

  expect(await sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  expect(namesOf(await vra.actionsOn(deployment))).toEqual(['Change Lease', 'Destroy']);
  wait(7 * DAY);
  const later = await vra7As(sim);
  expect((await later.api.get(`/resources/${deployment}`)).status).toBe(404);
  expect((await later.read(`/requests/${request.id}/resourceViews`)).content).toEqual([]);
});
