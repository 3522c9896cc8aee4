import { startCompany } from '../support/teams.ts';
import { vApp, vcdMachine } from '../support/tenure.ts';

const server = (name, more = {}) =>
  vApp([{ name: 'vm', cpus: 2, memoryMb: 2048, ...more }], { name, team: 'web' });
const usageOf = async (tenure) => (await tenure.api.get('/v1/teams/web')).body.usage;
const codesOf = (answers) => answers.map(({ body }) => body.code ?? 'accepted').sort();

test('of eight requests at once, only as many as fit are made', async () => {
  const { tenure, people } = await startCompany({ web: { quota: { machines: 3 } } });

  const answers = await Promise.all(
    [...'abcdefgh'].map((name) => people.operator.post('/v1/deployments', server(name))),
  );
  for (const { status, body } of answers) if (status === 202) await tenure.finish(body);

  expect(codesOf(answers)).toEqual([...Array(3).fill('accepted'), ...Array(5).fill('quota-exceeded')]);
  expect((await people.operator.get('/v1/deployments')).body.items.map(({ status }) => status)).toEqual(
    Array(3).fill('ready'),
  );
  expect(await usageOf(tenure)).toMatchObject({ machines: 3, cpus: 6, memoryMb: 6144 });
});

test('changes that queue for one deployment add up, and the refusal has the figures', async () => {
  const { tenure, people } = await startCompany({ web: { quota: { diskGb: 1000 } } });
  await tenure.provision(server('a'));
  const { diskGb } = await usageOf(tenure);
  const addDisk = (name) =>
    people.operator.post('/v1/deployments/a/operations', { action: 'add-disk', name, sizeGb: 400 });

  const answers = await Promise.all(['x', 'y', 'z'].map(addDisk));

  expect(codesOf(answers)).toEqual(['accepted', 'accepted', 'quota-exceeded']);
  expect(answers.find(({ status }) => status === 409).body.detail).toContain(
    `The team has ${diskGb + 800} of its 1000 GB of disk, and this needs 400 more.`,
  );
});

test('a destroy and a cancel give the room back, and a kept disk still counts', async () => {
  const { tenure } = await startCompany({ web: { quota: { machines: 1 }, approvals: ['add-machines'] } });
  await tenure.provision(server('a', { disks: [{ name: 'data', sizeGb: 7, keep: true }] }));
  await tenure.succeed('a', { action: 'destroy' });
  expect(await usageOf(tenure)).toEqual({ machines: 0, cpus: 0, memoryMb: 0, diskGb: 7 });

  const cancelled = await tenure.submit('/deployments', server('b'));
  await tenure.finish(await tenure.submit(`/operations/${cancelled.id}/cancel`));
  await tenure.succeed('b', { action: 'destroy' });

  expect((await tenure.provision(server('c'))).status).toBe('ready');
});

test('a resize, a file and a dry run are all held to it, and shrinking is always allowed', async () => {
  const { tenure, people } = await startCompany({ web: { quota: { cpus: 3 } } });
  await tenure.provision(server('a'));
  const resize = { action: 'resize', cpus: 4, allowRestart: true };

  const answers = [
    await people.operator.post('/v1/deployments/a/operations', resize),
    await people.operator.post('/v1/deployments/a/operations?dryRun=true', resize),
    await people.operator.put('/v1/deployments/a?allowRestart=true', server('a', { cpus: 4 })),
  ];

  expect(codesOf(answers)).toEqual(Array(3).fill('quota-exceeded'));
  await tenure.succeed('a', { ...resize, cpus: 1 });
  await tenure.succeed('a', { ...resize, cpus: 3 });
});

test('what a catalog item turned out to hold counts, and one team’s use is not another’s', async () => {
  const { tenure, people } = await startCompany({
    web: { quota: { machines: 2 } },
    data: { quota: { machines: 1 } },
  });
  await tenure.provision({
    name: 'farm',
    endpoint: 'vra8',
    team: 'web',
    catalog: { item: 'Web Farm', inputs: { count: 2 } },
  });

  expect((await people.operator.post('/v1/deployments', server('a'))).body.code).toBe('quota-exceeded');
  expect((await people.neighbour.post('/v1/deployments', { ...server('a'), team: 'data' })).status).toBe(202);
});

describe('a request that waits for an approver', () => {
  const addMachine = { action: 'add-machines', machines: [vcdMachine('extra', { cpus: 2 })] };
  const resize = (cpus) => ({ action: 'resize', cpus, allowRestart: true });

  test('keeps its room while others overtake it', async () => {
    const { tenure, people } = await startCompany({
      web: { quota: { cpus: 6 }, approvals: ['add-machines'] },
    });
    await tenure.provision(server('a'));
    await tenure.ask('a', addMachine);

    await tenure.succeed('a', resize(4));

    expect((await usageOf(tenure)).cpus).toBe(6);
    expect((await people.operator.post('/v1/deployments', server('b'))).body.code).toBe('quota-exceeded');
  });

  test('holds no more than it adds, and nothing once it is rejected', async () => {
    const { tenure, people } = await startCompany({
      web: { quota: { cpus: 9 }, approvals: ['add-machines'] },
    });
    await tenure.provision(server('a'));
    const first = await tenure.ask('a', addMachine);
    await tenure.ask('a', addMachine);

    await people.approver.post(`/v1/operations/${first.id}/reject`);
    await tenure.succeed('a', resize(1));

    expect((await usageOf(tenure)).cpus).toBe(3);
  });

  test('is not approved if it has come to need more than there is', async () => {
    const { tenure, people } = await startCompany({ web: { quota: { cpus: 4 }, approvals: ['resize'] } });
    const approve = ({ id }) => people.approver.post(`/v1/operations/${id}/approve`);
    await tenure.provision(server('a'));
    const [grow, shrink] = [await tenure.ask('a', resize(3)), await tenure.ask('a', resize(1))];
    await tenure.finish((await approve(shrink)).body);
    await tenure.provision(server('b'));

    expect((await approve(grow)).body.code).toBe('quota-exceeded');
  });
});

test('room that a queued resize will take back is not given to another', async () => {
  const { tenure, people } = await startCompany({ web: { quota: { cpus: 4 } } });
  await tenure.provision(server('a', { cpus: 4 }));
  const shrink = await tenure.ask('a', { action: 'resize', cpus: 1, allowRestart: true });
  const regrow = await tenure.ask('a', { action: 'resize', cpus: 4, allowRestart: true });
  await tenure.finish(shrink);

  expect((await people.operator.post('/v1/deployments', server('b'))).body.code).toBe('quota-exceeded');
  expect((await tenure.finish(regrow)).status).toBe('succeeded');
});

test('what is being made counts once', async () => {
  const { tenure } = await startCompany({ web: { quota: { machines: 2 } } });
  const provision = await tenure.submit('/deployments', server('a'));
  const seen = new Set();

  await tenure.until(async () => {
    seen.add((await usageOf(tenure)).machines);
    return (await tenure.operation(provision.id)).done;
  });

  expect([...seen]).toEqual([1]);
});

test('a deployment that moved in and out again leaves its room free', async () => {
  const { tenure, people } = await startCompany({ web: { quota: { machines: 1 } } });
  await tenure.provision({ ...server('a'), team: 'data' });

  await people.both.patch('/v1/deployments/a', { team: 'web' });
  expect((await usageOf(tenure)).machines).toBe(1);
  await people.both.patch('/v1/deployments/a', { team: 'data' });

  expect((await people.operator.post('/v1/deployments', server('b'))).status).toBe(202);
});
