// What someone on call sees of an execution.
import { readFileSync } from 'node:fs';
import { axiosTransport } from '../../functions/platforms/transport.ts';
import { ActionName } from '../../model/actions.ts';
import { executionName } from '../../model/workflow.ts';
import { withDiagrams } from '../../statemachines/diagram.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const executionsOf = ({ service }) => [...service.engine.executions.values()];

async function lastStateOf(tenure, { id }) {
  await tenure.until(() => executionsOf(tenure).every(({ status }) => status !== 'RUNNING'));
  const execution = executionsOf(tenure).findLast(({ name }) => name.includes(id));
  return tenure.service.engine.positions.get(execution).name;
}

test('an execution names its deployment and its action, and waits in that kind of work’s branch', async () => {
  const tenure = await startTenure();
  await tenure.provision();

  const { id } = await tenure.ask('shop', { action: 'add-disk', name: 'data', sizeGb: 5 });
  await tenure.idle();

  const execution = executionsOf(tenure).at(-1);
  expect(execution.name).toBe(`shop-add-disk-${id}-1`);
  expect(tenure.service.engine.positions.get(execution).name).toBe('Disks: wait for the platform');
});

test.each(ActionName.options)('the name of an execution of %s is one that Step Functions takes', (action) => {
  const name = executionName(`disk:${'a.'.repeat(40)}`, { action, id: 'f'.repeat(24) }, 99_999);

  expect(name).toMatch(/^[\w-]{1,80}$/);
});

test.each([
  ['Succeeded', {}, 'power-off'],
  ['Failed', { taskFaults: [{ do: 'fail' }] }, 'reboot'],
])('an execution can end as "%s"', async (ending, settings, action) => {
  const tenure = await startTenure();
  await tenure.provision();
  await tenure.sim.set(settings);

  expect(await lastStateOf(tenure, await tenure.act('shop', { action }))).toBe(ending);
});

test('an execution whose outcome is unknown ends as "Needs a person"', async () => {
  const faults = [{ method: 'POST', path: '/request', do: 'lose-request' }];
  const tenure = await startTenure({ settings: { faults } });
  const provision = await tenure.submit('/deployments', linuxServer());
  await tenure.idle();

  await (await vra8As(tenure.sim)).deploy('shop');

  expect(await lastStateOf(tenure, await tenure.finish(provision))).toBe('Needs a person');
});

test('an execution whose operation is cancelled ends as "Cancelled"', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ do: 'slow', ms: 600_000 }] } });
  const provision = await tenure.submit('/deployments', linuxServer());
  await tenure.idle();

  await tenure.submit(`/operations/${provision.id}/cancel`);

  expect(await lastStateOf(tenure, await tenure.finish(provision))).toBe('Cancelled');
});

test('a step that keeps failing leaves its cause in the trail, and the operation goes on', async () => {
  let isBroken = true;
  const transportFor = (endpoint, name) => (request) =>
    isBroken && name === 'step'
      ? Promise.reject(new RangeError('It broke.'))
      : axiosTransport(endpoint)(request);
  const tenure = await startTenure({ transportFor });
  tenure.expectsErrors = true;

  const provision = await tenure.submit('/deployments', linuxServer());
  expect(await lastStateOf(tenure, provision)).toBe('Interrupted');
  isBroken = false;

  expect((await tenure.finish(provision)).status).toBe('succeeded');
  expect(tenure.published.find(({ type }) => type === 'operation.interrupted').message).toContain(
    'RangeError',
  );
  expect(tenure.log.find(({ level }) => level === 'error')).toMatchObject({
    deployment: 'shop',
    action: 'provision',
  });
});

test('executions that the definitions of 0.1.0 began end rightly', async () => {
  const tenure = await startTenure();
  const { engine, stepFunctions } = tenure.service;
  const earlier = JSON.parse(readFileSync('test/stored/format-1-workflows.json', 'utf8'));
  for (const [workflow, definition] of Object.entries(earlier))
    engine.definitions.set(stepFunctions[workflow], definition);
  const start = engine.start.bind(engine);
  engine.start = (arn, name, input) => start(arn, name, input.replace(/,"action":"[^"]+"/, ''));

  await tenure.provision();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  await tenure.act('shop', { action: 'reboot' });
  await lastStateOf(tenure, await tenure.succeed('shop', { action: 'destroy' }));

  expect(executionsOf(tenure).map(({ status }) => status)).toEqual(['SUCCEEDED', 'FAILED', 'SUCCEEDED']);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('the graphs in the docs are those of the definitions', () => {
  const page = readFileSync('docs/design/workflows.md', 'utf8');

  expect(withDiagrams(page)).toBe(page);
  expect(page.match(/^flowchart/gm)).toHaveLength(4);
});
