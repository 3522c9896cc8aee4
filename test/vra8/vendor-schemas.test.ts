import { describeWithSpecs } from '../support/specs.ts';
import { builtFrom, linuxServer, startTenure, webFarm } from '../support/tenure.ts';
import { checkVra8Exchange } from '../support/vra8-schemas.ts';
import { wiretap } from '../support/wiretap.ts';

/** The operations that the traffic used, once it has passed in both directions. */
function validOperations(exchanges) {
  const results = exchanges.map(checkVra8Exchange);
  expect([...new Set(results.flatMap(({ errors }) => errors))]).toEqual([]);
  return new Set(results.flatMap(({ operation }) => operation ?? []));
}

const diskAndSnapshotActions = [
  { action: 'resize', cpus: 4, allowRestart: true },
  { action: 'add-disk', name: 'data', sizeGb: 1 },
  { action: 'grow-disk', disk: 'data', sizeGb: 2 },
  { action: 'remove-disk', disk: 'data' },
  { action: 'snapshot' },
  { action: 'revert-snapshot' },
  { action: 'delete-snapshot' },
];

describeWithSpecs('the vendor’s API descriptions', () => {
  test('all traffic about catalog deployments is valid', async () => {
    const { exchanges, transportFor } = wiretap();
    const tenure = await startTenure({
      transportFor,
      settings: { faults: [{ method: 'POST', path: '/request', do: 'lose-reply' }] },
    });
    const inputs = { cpuCount: 2, disks: [{ label: 'logs', size: 5 }] };

    await tenure.api.post(
      '/v1/deployments',
      linuxServer('shop', { catalog: { item: 'Linux Server', version: '9' } }),
    );
    await tenure.provision(linuxServer('shop', { catalog: { item: 'Linux Server', version: '2', inputs } }));
    await tenure.provision(webFarm(2));
    await tenure.succeed('shop', { action: 'add-disk', name: 'data', sizeGb: 20 });
    for (const action of ['reboot', 'power-off', 'power-on']) await tenure.succeed('shop', { action });
    await tenure.sim.set({ vra8: { approvals: ['Reset'] } });
    const reset = await tenure.reach(
      await tenure.ask('shop', { action: 'reset' }),
      ({ platformStatus }) => platformStatus,
    );
    await tenure.finish(await tenure.submit(`/operations/${reset.id}/cancel`));
    await tenure.succeed('shop', { action: 'destroy' });

    expect(validOperations(exchanges).size).toBeGreaterThanOrEqual(21);
  });

  test('all traffic about blueprints and day-2 actions is valid', async () => {
    const { exchanges, transportFor } = wiretap();
    const faults = [{ method: 'POST', path: 'blueprint-requests', do: 'lose-reply' }];
    const tenure = await startTenure({ transportFor, settings: { faults } });

    await tenure.api.get('/v1/endpoints/vra8/catalog');
    await tenure.provision({
      name: 'shop',
      endpoint: 'vra8',
      blueprint: { name: 'Linux Server', version: '2' },
    });
    await tenure.succeed('shop', { action: 'update-inputs', inputs: { cpuCount: 2 }, allowRestart: true });
    await tenure.succeed('shop', {
      action: 'run',
      name: 'ChangeOwner',
      inputs: { 'New Owner': 'configadmin' },
    });
    for (const action of diskAndSnapshotActions) await tenure.succeed('shop', action);
    await tenure.succeed('shop', { action: 'remove-machines', machines: ['Server'] });

    expect(validOperations(exchanges).size).toBeGreaterThanOrEqual(22);
  });

  test('all traffic about IaaS machines and disks is valid', async () => {
    const { exchanges, transportFor } = wiretap();
    const faults = ['/deployments', '/machines', '/block-devices'].map((path) => ({
      method: 'POST',
      path,
      do: 'lose-reply',
    }));
    const tenure = await startTenure({ transportFor, settings: { faults } });
    const disks = [{ name: 'kept', sizeGb: 1, keep: true }];

    await tenure.provision(
      builtFrom([{ name: 'a', networks: [{ name: 'lan', address: '10.20.0.9' }], userData: 'x', disks }]),
    );
    for (const action of ['reboot', 'reset', 'suspend', 'power-on', 'power-off'])
      await tenure.succeed('lab', { action });
    for (const action of diskAndSnapshotActions) await tenure.succeed('lab', action);
    await tenure.succeed('lab', { action: 'destroy' });
    await tenure.finish((await tenure.api.delete(`/v1/disks/${(await tenure.keptDisks())[0].id}`)).body);

    expect(validOperations(exchanges).size).toBeGreaterThanOrEqual(35);
  });

  test('the check finds a fault in either direction', () => {
    const id = crypto.randomUUID();
    const url = `https://vra.example.com/catalog/api/items/${id}/request?apiVersion=2020-08-25&force=1`;

    const { errors } = checkVra8Exchange({
      request: { method: 'POST', url, body: '{"version": 2, "tags": []}' },
      response: { status: 200, body: '{"deploymentId": "1"}' },
    });

    expect(errors.join('\n')).toMatch(
      /force is not.*\n.*tags is not.*\n.*version must be string.*\n.*answer: data must be array/,
    );
  });
});
