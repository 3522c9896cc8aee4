// vCD 10.6 keeps several snapshots of a machine, and its older calls take them all.
import { imported, manage } from '../import/support.ts';
import { directTransport } from '../support/loopback.ts';
import { vApp } from '../support/tenure.ts';
import { onlyMachine, startWith } from './support.ts';

const versions = ['37.0', '38.0', '39.0'];
const namesOn = async (tenure) => (await onlyMachine(tenure)).snapshots.map(({ name }) => name);

async function withSnapshots(names, switches = {}, options = {}) {
  const tenure = await startWith({ versions, ...switches }, options);
  await tenure.provision(vApp([{ name: 'a', power: 'off' }]));
  for (const name of names) await tenure.succeed('lab', { action: 'snapshot', name });
  return tenure;
}

test('taking, replacing and deleting a snapshot leaves the others', async () => {
  const tenure = await withSnapshots(['monday', 'tuesday']);

  expect((await tenure.refusal('lab', { action: 'snapshot', name: 'monday' })).code).toBe('needs-consent');
  await tenure.succeed('lab', { action: 'snapshot', name: 'monday', replace: true });
  expect(await namesOn(tenure)).toEqual(['tuesday', 'monday']);
  expect((await tenure.refusal('lab', { action: 'delete-snapshot' })).detail).toContain('Say which');
  await tenure.succeed('lab', { action: 'delete-snapshot', name: 'monday' });

  expect(await namesOn(tenure)).toEqual(['tuesday']);
  expect((await tenure.deployment('lab')).machines[0].snapshots).toMatchObject([{ name: 'tuesday' }]);
});

test('a revert goes to the snapshot that is named, and not to the latest', async () => {
  const tenure = await withSnapshots(['small']);
  await tenure.succeed('lab', { action: 'resize', cpus: 4 });
  await tenure.succeed('lab', { action: 'snapshot', name: 'large' });

  await tenure.succeed('lab', { action: 'revert-snapshot', name: 'small' });

  expect(await onlyMachine(tenure)).toMatchObject({ cpus: 1, snapshots: [{}, {}] });
});

test('at the limit, none is given up for a new one', async () => {
  const tenure = await withSnapshots(['monday'], { snapshotLimit: 1 });

  const { error } = await tenure.act('lab', { action: 'snapshot', name: 'tuesday', replace: true });

  expect(error.detail).toMatch(/maximum number of snapshots.*delete one first/);
  expect(await namesOn(tenure)).toEqual(['monday']);
});

test('a snapshot whose answer was lost is taken once', async () => {
  const tenure = await withSnapshots(['monday']);
  await tenure.sim.set({ faults: [{ method: 'POST', path: '/snapshots', do: 'lose-reply' }] });

  await tenure.succeed('lab', { action: 'snapshot', name: 'tuesday' });

  expect(await namesOn(tenure)).toEqual(['monday', 'tuesday']);
});

test('a session from before the server was upgraded does not use the call that takes them all', async () => {
  const tenure = await withSnapshots(['monday'], { versions: ['38.0'] });
  await tenure.sim.set({ vcd: { versions } });

  await tenure.succeed('lab', { action: 'snapshot', name: 'tuesday', replace: true });

  expect(await namesOn(tenure)).toEqual(['monday', 'tuesday']);
});

/** From when it is called, `answer` gives this status to one method at the addresses of several snapshots. */
async function withOddAddress(names) {
  let odd;
  const transportFor = (endpoint) => (request) =>
    request.method === odd?.method && request.url.includes('/snapshots')
      ? Promise.resolve({ status: odd.status, headers: {}, body: '' })
      : directTransport(endpoint)(request);
  const tenure = await withSnapshots(names, {}, { transportFor });
  return { tenure, answer: (method, status) => (odd = { method, status }) };
}

test.each([404, 405, 204])('if a delete gets %i and does nothing, it fails and all stay', async (status) => {
  const { tenure, answer } = await withOddAddress(['monday', 'tuesday']);
  answer('DELETE', status);

  const { error } = await tenure.act('lab', { action: 'delete-snapshot', name: 'monday' });

  expect(error.detail).toMatch(/refused DELETE|still there/);
  expect(await namesOn(tenure)).toEqual(['monday', 'tuesday']);
});

test.each([403, 404])(
  'while their list gets %i, no snapshot is changed, and the rest works',
  async (status) => {
    const { tenure, answer } = await withOddAddress(['monday']);
    answer('GET', status);

    for (const action of ['snapshot', 'revert-snapshot', 'delete-snapshot']) {
      const name = action === 'snapshot' ? 'tuesday' : 'monday';
      expect((await tenure.act('lab', { action, name })).error.detail).toMatch(
        /cannot list the snapshots of a/,
      );
    }

    expect(await namesOn(tenure)).toEqual(['monday']);
    for (const action of ['refresh', 'power-on', 'destroy']) await tenure.succeed('lab', { action });
  },
);

test('a machine whose snapshots could never be listed is not said to have none', async () => {
  const { tenure, answer } = await withOddAddress(['monday']);
  const { platformId } = await tenure.deployment('lab');
  await tenure.succeed('lab', { action: 'release' });
  answer('GET', 403);
  await imported(tenure, { endpoint: 'vcd', platformId, name: 'again' });
  await manage(tenure, 'again');

  expect((await tenure.refusal('again', { action: 'delete-snapshot' })).detail).toContain('cannot list');
});
