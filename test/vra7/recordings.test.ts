// The adapter and the simulator against answers that were recorded on a vRA 7.1 system.
import { readFileSync } from 'node:fs';
import { Http } from '../../functions/platforms/http.ts';
import { vra7Adapter } from '../../functions/platforms/vra7/adapter.ts';
import { simulator } from '../support/simulator.ts';
import { describeWithSpecs, specs } from '../support/specs.ts';
import { StillClock } from '../support/still-clock.ts';
import { fromItem, vra7As } from '../support/vra7.ts';

const recorded = (name) => JSON.parse(readFileSync(`${specs}/vra7/${name}.json`, 'utf8'));
const pageOf = (content) => ({ content, metadata: { totalElements: content.length, totalPages: 1 } });

/** An adapter whose every request is answered from `answers`, by the end of its path. No socket is opened. */
function adapterOn(answers, platformId = undefined) {
  const transport = async ({ url }) => {
    const body = Object.entries(answers).find(([end]) => new URL(url).pathname.endsWith(end))?.[1];
    return { status: body ? 200 : 404, headers: {}, body: JSON.stringify(body ?? {}) };
  };
  const http = new Http(
    { name: 'lab', url: 'http://127.0.0.1', tenant: 'vsphere.local' },
    transport,
    new StillClock(),
  );
  const subject = { name: 'test', placement: 'Sandbox', platformId, inventory: [], note: {} };
  return vra7Adapter(http, { current: async () => ({ token: 'dummy' }) }, subject);
}

/** The recordings have a deployment only as a view, and a machine's actions only as its `operations`. */
function recordedDeployment(viewsFile) {
  const [views, machine] = [recorded(viewsFile), recorded('machine-resource')];
  const [deployment] = views.content;
  const answers = {
    [`/requests/${deployment.requestId}/resourceViews`]: views,
    [`/requests/${deployment.requestId}`]: { id: deployment.requestId, phase: 'SUCCESSFUL' },
    [`/resources/${deployment.resourceId}`]: { ...deployment, id: deployment.resourceId },
    [`/resources/${machine.id}`]: machine,
    [`/resources/${machine.id}/actions`]: { content: machine.operations },
    '/resourceViews': pageOf(views.content),
    '/resources': pageOf([machine]),
    '/requests/template': { data: {} },
  };
  return { deployment, machine, adapter: adapterOn(answers, deployment.resourceId) };
}

describeWithSpecs('recorded answers', () => {
  test.each([
    ['request-resource-views', ['172.16.20.147']],
    ['request-resource-views-no-ip', []],
  ])('%s is read as a deployment of one running machine', async (file, addresses) => {
    const { adapter, deployment, machine } = recordedDeployment(file);

    expect(
      await adapter.follow({ handle: deployment.requestId, recoveryKeys: { filter: '' } }),
    ).toMatchObject({
      state: 'succeeded',
      madeId: deployment.resourceId,
    });
    expect(await adapter.observe()).toMatchObject({
      exists: true,
      platformExpiresAt: undefined,
      others: [{ kind: 'deployment', name: 'test-66303366' }],
      machines: [
        {
          name: 'vra7-32',
          platformId: machine.id,
          component: 'vSphere_Machine_1',
          power: 'on',
          cpus: 1,
          memoryMb: 4096,
          addresses,
          disks: [{ name: 'Hard disk 1', sizeGb: 28, boot: true }],
        },
      ],
    });
  });

  test('a reset goes to the recorded Power Cycle, and a power-on is not on offer to a machine that is on', async () => {
    const { adapter, machine: resource } = recordedDeployment('request-resource-views');
    const latest = await adapter.observe();
    function prepare(change) {
      const changes = [{ key: 'key', machine: latest.machines[0], ...change }];
      return adapter.prepare(
        adapter.choose({ changes, latest, admissionData: {}, failed: new Set() })[0].request,
      );
    }

    const { id } = resource.operations.find(({ name }) => name === 'Power Cycle');
    expect((await prepare({ kind: 'restart', how: 'reset' })).request.path).toContain(
      `/actions/${id}/requests`,
    );
    await expect(prepare({ kind: 'power', to: 'on' })).rejects.toThrow('vra7-32, which is "On"');
  });

  test('the recorded template goes back whole, with only the inputs changed', async () => {
    const template = recorded('catalog-request-template');
    const { catalogItemId, businessGroupId: id } = template;
    const item = {
      catalogItemId,
      name: 'test',
      entitledOrganizations: [{ subtenantRef: id }],
      outputResourceTypeRef: { id: 'composition.resource.type.deployment' },
    };
    const adapter = adapterOn({
      '/subtenants': pageOf([{ id, name: 'Sandbox' }]),
      '/entitledCatalogItemViews': pageOf([item]),
      '/requests/template': template,
    });
    const spec = fromItem('test', { my_blueprint: { cpu: 2, param1: 'x' } });

    const { admissionData } = await adapter.check({ action: 'provision', spec });
    const [call] = adapter.choose({
      changes: [{ kind: 'create', key: 'create', spec }],
      admissionData,
      failed: new Set(),
    });
    const { request } = await adapter.prepare(call.request);

    const expected = { ...structuredClone(template), description: 'test' };
    Object.assign(expected.data.my_blueprint.data, { cpu: 2, param1: 'x' });
    expect(request.template).toEqual(expected);
  });

  test('what the simulator shows of a machine was recorded too, under the same name and with the same type', async () => {
    const clock = new StillClock();
    const sim = await simulator(clock, { settings: { vra7: { release: '7.0' } } });
    const vra = await vra7As(sim);
    const { id } = await vra.deploy('Linux Server');
    clock.jumpTo(clock.time + 60_000);
    const view = (await vra.read(`/requests/${id}/resourceViews`)).content.find(({ status }) => status);
    const resource = await vra.read(`/resources/${view.resourceId}`);
    const [realView, realResource] = [
      recorded('request-resource-views').content[1],
      recorded('machine-resource'),
    ];
    const typesIn = (object) => Object.entries(object).map(([key, value]) => `${key}: ${typeof value}`);
    const entriesIn = ({ resourceData }) =>
      resourceData.entries.map(({ key, value }) => `${key}: ${value?.type}`);
    const actionsIn = ({ operations }) => operations.map(({ name, bindingId }) => `${name}: ${bindingId}`);

    expect(typesIn(realView)).toEqual(expect.arrayContaining(typesIn(view)));
    expect(typesIn(realView.data)).toEqual(expect.arrayContaining(typesIn(view.data)));
    expect(typesIn(realResource)).toEqual(expect.arrayContaining(typesIn(resource)));
    expect(entriesIn(realResource)).toEqual(expect.arrayContaining(entriesIn(resource)));
    expect(actionsIn(realResource)).toEqual(expect.arrayContaining(actionsIn(resource)));
  });
});
