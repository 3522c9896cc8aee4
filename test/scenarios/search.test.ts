import { openStore } from '../../functions/lifecycle/store/index.ts';
import { digest } from '../../functions/rules/digest.ts';
import { revised } from '../../functions/rules/revise.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { linuxServer, startTenure, vApp } from '../support/tenure.ts';

const list = async (api, query) => (await api.get(`/v1/deployments?${query}`)).body;
const namesOf = async (api, query) => (await list(api, query)).items.map(({ name }) => name);
const summaryOf = async (api) => (await api.get('/v1/summary')).body;

/** Copies of a real record, since making each would take minutes. */
async function copy(tenure, name, count, changes = () => ({})) {
  const { deployments } = openStore(tenure.service.table, tenure.clock);
  const record = await deployments.get(name);
  for (let number = 1; number <= count; number++) {
    const identity = { name: `app-${number}`, id: digest(number), listed: undefined };
    await deployments.write(revised(record, { ...identity, ...changes(number) }), 0);
  }
}

async function recordsRead({ service: { table } }, work) {
  const get = table.get.bind(table);
  let reads = 0;
  table.get = (key) => {
    reads += Number(key.sk === 'deployment');
    return get(key);
  };
  await work();
  table.get = get;
  return reads;
}

test('a search is exact but for the start of a name, says what matched, and finds a stopped machine by its last address', async () => {
  const tenure = await startTenure();
  const { api } = tenure;
  const store = await tenure.provision(vApp(['db'], { name: 'Store', tags: { app: 'app1' } }));
  await tenure.provision(linuxServer('store-2', { tags: { app: 'app10' } }));
  const [address] = store.machines[0].addresses;
  await api.patch('/v1/deployments/store-2', { owner: 'Leaver@example.com' });
  await tenure.succeed('store', { action: 'power-off' });

  for (const [query, names] of [
    ['q=sto', ['Store', 'store-2']],
    ['q=STORE', ['Store', 'store-2']],
    ['q=store-', ['store-2']],
    ['q=tore', []],
    ['q=app%3Dapp1', ['Store']],
    ['q=db', ['Store']],
    [`q=${address.slice(0, -1)}`, []],
    ['q=leaver@example.com', ['store-2']],
    ['owner=leaver@example.com', ['store-2']],
    ['tag=app%3Dapp1', ['Store']],
    ['tag=app%3DAPP1', []],
    ['q=sto&endpoint=vra8', ['store-2']],
    ['power=off', ['Store']],
  ])
    expect([query, await namesOf(api, query)]).toEqual([query, names]);
  expect((await list(api, `q=${address}`)).items).toMatchObject([
    { name: 'Store', matched: [{ field: 'address', value: address, machine: 'db' }] },
  ]);

  await api.patch('/v1/deployments/store', { tags: { app: 'other' } });
  expect([await namesOf(api, 'tag=app%3Dapp1'), await namesOf(api, 'tag=app%3Dother')]).toEqual([
    [],
    ['Store'],
  ]);
  await tenure.succeed('store', { action: 'destroy' });
  expect(await namesOf(api, 'q=db')).toEqual([]);
  expect(await namesOf(api, 'q=db&status=destroyed')).toEqual(['Store']);
});

test('a machine is also found by what the platform calls it', async () => {
  const tenure = await startTenure();
  const [machine] = (await tenure.provision(vApp(['db']))).machines;

  await tenure.sim.outside(machine.platformId, 'rename', { name: 'orders' });
  await tenure.succeed('lab', { action: 'refresh' });

  expect(await namesOf(tenure.api, 'q=db')).toEqual(['lab']);
  expect((await list(tenure.api, 'q=orders')).items).toMatchObject([
    { name: 'lab', matched: [{ field: 'machine', value: 'orders' }] },
  ]);
});

test('finding, counting and the first page by attention read what matches, and not the fleet', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop', { lease: '20d' }));
  await copy(tenure, 'shop', 400, (number) => ({
    owner: `owner-${number % 100}`,
    desired: { tags: { env: 'dev', app: `app${number}` } },
    whole: number !== 399,
  }));
  const { api } = tenure;
  // So many are unlisted that the records are read instead. The answers are the same.
  const before = [await summaryOf(api), await namesOf(api, 'order=attention&limit=2')];
  await tenure.tick();
  expect([await summaryOf(api), await namesOf(api, 'order=attention&limit=2')]).toEqual(before);
  expect(before).toMatchObject([
    { deployments: 401, machines: 401, attention: 1, owned: 1 },
    ['app-399', 'app-1'],
  ]);

  const reads = (query) => recordsRead(tenure, () => list(api, query));
  expect(await reads('tag=env%3Ddev&tag=app%3Dapp7')).toBe(1);
  expect(await reads('owner=owner-7')).toBe(4);
  expect(await reads('q=app-39')).toBe(11);
  expect(await reads('order=attention&limit=50')).toBe(50);
  expect(await recordsRead(tenure, () => summaryOf(api))).toBe(0);

  for (const query of ['q=app', 'tag=env%3Ddev&order=lease', 'q=app-1&order=attention']) {
    const names = [];
    let page;
    do {
      page = await list(api, `${query}&limit=70${page ? `&cursor=${encodeURIComponent(page.cursor)}` : ''}`);
      names.push(...page.items.map(({ name }) => name));
    } while (page.cursor);
    expect([names.length, new Set(names).size]).toEqual(query.includes('-1') ? [111, 111] : [400, 400]);
  }
});

test('the counts follow a move, a lease that nears its end and a destroy, and people see only their teams', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['destroy'] } });
  await tenure.finish((await people.operator.post('/v1/deployments', webShop({ lease: '5d' }))).body);
  await tenure.provision(linuxServer('warehouse', { team: 'data' }));
  expect(await summaryOf(people.operator)).toMatchObject({ deployments: 1, owned: 1, ending: 0 });
  expect(await summaryOf(people.both)).toMatchObject({ deployments: 2, owned: 0 });
  expect(await summaryOf(people.nobody)).toMatchObject({ deployments: 0, shares: [] });
  expect(await namesOf(people.operator, 'q=warehouse')).toEqual([]);

  await tenure.skip(3 * 24 * 60);
  await tenure.tick();
  const destroy = (await people.operator.delete('/v1/deployments/shop')).body;
  expect(await summaryOf(people.viewer)).toMatchObject({ attention: 1, ending: 1, approvals: 1 });
  expect((await list(people.viewer, 'show=ending')).items).toMatchObject([
    { concerns: ['ends-soon', 'awaiting-approval'] },
  ]);
  await people.approver.post(`/v1/operations/${destroy.id}/approve`);
  await tenure.finish(destroy);
  await tenure.api.patch('/v1/deployments/warehouse', { team: 'web' });

  expect(await summaryOf(people.viewer)).toMatchObject({ deployments: 1, attention: 0, approvals: 0 });
  expect(await summaryOf(people.neighbour)).toMatchObject({ deployments: 0 });
  expect(await namesOf(people.viewer, 'q=warehouse')).toEqual(['warehouse']);
  expect(await namesOf(people.neighbour, 'q=warehouse')).toEqual([]);
});

test('no cursor names another team’s deployment to someone who is in two teams', async () => {
  const { tenure, people } = await startCompany({ settings: { taskMs: 0 } });
  await tenure.provision(webShop());
  await tenure.provision(linuxServer('warehouse', { team: 'data' }));
  await copy(tenure, 'shop', 1000, () => ({ team: 'secret' }));

  for (const path of ['deployments', 'reports/waste', 'snapshots'])
    expect([path, (await people.both.get(`/v1/${path}`)).body.cursor]).toEqual([path, undefined]);
  expect(await namesOf(people.both, '')).toEqual(['shop', 'warehouse']);
});

test('a change whose filing crashed is found at once, and a pointer that was lost comes back with a refresh', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop'));
  const { deployments, pointers } = openStore(tenure.service.table, tenure.clock);
  await deployments.update('shop', (record) => revised(record, { owner: 'heir' }));
  expect(await namesOf(tenure.api, 'owner=heir')).toEqual(['shop']);

  await pointers.remove({ deployment: 'shop', partition: 'owner=heir', sortKey: 'shop' });
  expect(await namesOf(tenure.api, 'owner=heir')).toEqual([]);
  await tenure.skip(130);
  await tenure.tick();
  expect(await namesOf(tenure.api, 'owner=heir')).toEqual(['shop']);
});
