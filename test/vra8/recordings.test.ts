// The adapter, on answers that a real vRA gave. Nothing is requested of the addresses in them.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Http } from '../../functions/platforms/http.ts';
import { vra8Adapter } from '../../functions/platforms/vra8/adapter.ts';
import { Vra8Api } from '../../functions/platforms/vra8/api.ts';
import { listProjects } from '../../functions/platforms/vra8/project.ts';
import { listBlueprints } from '../../functions/platforms/vra8/templated/blueprint.ts';
import { listCatalog } from '../../functions/platforms/vra8/templated/catalog.ts';
import { followRequest, readRequest } from '../../functions/platforms/vra8/templated/requests.ts';
import { describeWithSpecs, specs } from '../support/specs.ts';
import { StillClock } from '../support/still-clock.ts';

const recorded = (name) =>
  JSON.parse(readFileSync(path.join(specs, 'vra8/recorded', `${name}.json`), 'utf8'));
const page = (content) => ({ content, totalElements: content.length, last: true });

/** `answers` are by the end of the path. Any other is a 404. */
function answering(answers) {
  const transport = async ({ url }) => {
    const ending = Object.keys(answers).find((each) => new URL(url).pathname.endsWith(each));
    return { status: ending ? 200 : 404, headers: {}, body: JSON.stringify(answers[ending] ?? {}) };
  };
  const http = new Http({ name: 'vra8', url: 'https://vra.invalid' }, transport, new StillClock());
  const sessions = { current: async () => ({ token: 'dummy' }), throttledFor: async () => 0 };
  const subject = {
    id: 'x',
    name: 'x',
    placement: 'x',
    platformId: 'it',
    inventory: [],
    adapterState: { projectId: 'p' },
  };
  return { api: new Vra8Api(http, sessions), adapter: vra8Adapter(http, sessions, subject) };
}

const withResources = (resources, more = {}) =>
  answering({ '/deployments/it': recorded('Deployment'), '/resources': resources, ...more }).adapter;

describeWithSpecs('answers recorded on a real vRA', () => {
  test('a machine on AWS has its addresses, and one boot disk although it is listed twice', async () => {
    const { machines, others } = await withResources(recorded('PageOfResource')).observe();

    expect(machines).toMatchObject([
      {
        name: 'user-020574',
        component: 'UbuntuMachine[0]',
        ...{ power: 'on', cpus: 1, memoryMb: 512, addresses: ['203.0.113.83', '172.31.9.135'] },
        disks: [{ boot: true, sizeGb: 8 }],
        adapterState: { actionPrefix: 'Cloud.AWS.EC2.Instance' },
      },
    ]);
    expect(others.map(({ kind }) => kind)).toEqual(['deployment', 'other', 'other']);
  });

  test('a machine on vSphere has its boot disk, which has no link, and not its CD drive', async () => {
    const { machines } = await withResources(page(recorded('Deployment').resources)).observe();

    expect(machines).toMatchObject([
      {
        name: 'user-004374',
        cpus: 2,
        memoryMb: 4096,
        disks: [{ name: 'boot-disk', boot: true, sizeGb: 20 }],
      },
    ]);
  });

  test('a machine that does not say whether it has snapshots is asked, and offers only what can be run', async () => {
    const adapter = withResources(page(recorded('Deployment').resources), {
      '.Snapshot.Revert': recorded('ResourceAction'),
      '/actions': recorded('ResourceActionList'),
    });

    const { machines } = await adapter.observe({ snapshots: true });
    const offers = (await adapter.offers(machines)).map(({ name }) => name);

    expect(machines[0].snapshots.map(({ name }) => name)).toEqual([
      'my snapshot',
      'test',
      'a handy dandy snapshot',
    ]);
    expect(offers).toContain('Cloud.vSphere.Machine.Reboot');
    expect(offers.filter((name) => /PowerOn|Console|Machine\.Delete/.test(name))).toEqual([]);
  });

  test.each([
    ['DeploymentRequestPending', 'running'],
    ['DeleteResponse', 'running'],
    ['DeploymentRequestSuccess', 'succeeded'],
  ])('%s is %s', async (name, state) => {
    const { api } = answering({ '/requests/it': recorded(name) });

    expect(followRequest(api, await readRequest(api, 'it'))).toMatchObject({ state });
  });

  test.each([
    ['ProjectResult', listProjects],
    ['PageOfCatalogItem', listCatalog],
    ['PageOfBlueprint', listBlueprints],
  ])('%s is read whole', async (name, list) => {
    const { content } = recorded(name);

    const listed = await list(answering({ s: recorded(name) }).api, 'p');

    expect(listed).toMatchObject(content.map(({ id, name }) => ({ id, name })));
  });
});
