import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { withoutInputs } from '../../cli/trial/report.ts';
import { steps } from '../../cli/trial/steps.ts';
import { Trial } from '../../cli/trial/trial.ts';
import { ActionName } from '../../model/actions.ts';
import { DeploymentSpec } from '../../model/spec.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';
import { clientWithoutWaits } from '../support/replay.ts';
import { linuxServer, startTenure, vApp } from '../support/tenure.ts';

async function trial(tenure, spec) {
  const folder = temporaryFolder();
  const [file, report] = [path.join(folder, 'spec.json'), path.join(folder, 'report.json')];
  writeFileSync(file, JSON.stringify(spec));
  const line = ['doctor', '--trial', file, '--report', report];
  const result = await tenureCommand(tenure, line);
  return { ...result, report: () => JSON.parse(readFileSync(report, 'utf8')) };
}

const actionsThat = ({ steps }, wanted) =>
  steps.filter(({ outcome }) => outcome === wanted).map(({ action }) => action);

test('a trial has a step for every action that asks something of its own of a platform', () => {
  const tried = new Set(['provision', ...steps.map(({ action }) => action), 'destroy']);

  expect(ActionName.options.filter((action) => !tried.has(action)).sort()).toEqual([
    'apply',
    'import',
    'recycle',
    'release',
    'restore',
    'run-hooks',
  ]);
});

test('it takes a vApp through every action that vCD has, and leaves nothing', async () => {
  const tenure = await startTenure({ settings: { taskMs: 0 } });
  const client = clientWithoutWaits(tenure);
  const spec = DeploymentSpec.parse(vApp(['web']));

  const report = await new Trial({ client, terminal: { err: {} } }, spec, { timeout: 1, onLine() {} }).run();

  expect(report.steps.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
  expect([actionsThat(report, 'skipped'), actionsThat(report, 'unsupported')]).toEqual([
    ['update-inputs', 'run'],
    [],
  ]);
  expect([report.ok, report.removed, await tenure.sim.inventory()]).toEqual([true, true, []]);
});

test('a failed provision is removed too, and a deployment from the same file is left alone', async () => {
  const tenure = await startTenure({ settings: { taskMs: 0 } });
  await tenure.provision();
  const before = await tenure.sim.inventory();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });

  const { code, report } = await trial(tenure, linuxServer('shop', { protected: true }));

  expect([code, actionsThat(report(), 'failed'), actionsThat(report(), 'succeeded')]).toEqual([
    1,
    ['provision'],
    ['destroy'],
  ]);
  expect(await tenure.sim.inventory()).toEqual(before);
});

test('a file that brings a kept disk back is refused, since the trial would delete it', async () => {
  const spec = vApp([{ name: 'web', disks: [{ name: 'data', id: 'kept' }] }]);

  expect(await trial(await startTenure(), spec)).toMatchObject({
    code: 2,
    err: expect.stringContaining('disks[0].id'),
  });
});

test('no input is repeated in a report, marked secure or not', () => {
  const spec = { catalog: { inputs: { db: { login: 'hunter2' } } }, machines: [{ userData: 'key: s3cret' }] };

  expect(withoutInputs('Bad: hunter2, key: s3cret, tiger9.', spec, { next: 'tiger9' })).toBe(
    'Bad: (input), (input), (input).',
  );
});
