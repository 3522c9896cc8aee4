// An environment for each pull request: applied on every push, and destroyed whether or not it was ever made.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { commandsOf } from '../support/cli.ts';
import { startCompany } from '../support/teams.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { goTo, jan, powerOf } from '../support/timekeeping.ts';

function fileOf(spec) {
  const file = path.join(temporaryFolder(), 'pr.json');
  writeFileSync(file, JSON.stringify(spec));
  return file;
}

test('an apply that renews gives the file’s term from now, revives what has expired, and never shortens', async () => {
  const tenure = await startTenure();
  const apply = () =>
    commandsOf(tenure)(`apply ${fileOf(linuxServer('shop', { lease: '2d' }))} --renew-lease`);
  const end = async () => (await tenure.deployment()).lease.expiresAt.slice(0, 13);

  expect([(await apply()).code, await end()]).toEqual([0, '2030-01-09T09']);
  await goTo(tenure, jan('10 12:00'));
  expect(await powerOf(tenure)).toBe('off');
  expect([(await apply()).code, await end(), await powerOf(tenure)]).toEqual([0, '2030-01-12T12', 'on']);
  await tenure.succeed('shop', { action: 'extend-lease', by: '7d' });
  expect([(await apply()).code, await end()]).toEqual([0, '2030-01-19T12']);
});

test('renewing needs a lease in the file', async () => {
  const tenure = await startTenure();

  const { code, err } = await commandsOf(tenure)(`apply ${fileOf(linuxServer())} --renew-lease`);

  expect([code, err]).toEqual([2, expect.stringMatching(/pr.json:1: lease: --renew-lease needs a term/)]);
  expect(await tenure.sim.inventory('machine')).toEqual([]);
});

test('destroy --if-exists passes for what was never made, but not for someone who can see nothing', async () => {
  const { tenure, tokens } = await startCompany();
  const destroy = async (person) =>
    (await commandsOf(tenure, tokens[person])('destroy shop --yes --if-exists')).code;

  expect(await destroy('operator')).toBe(0);
  await tenure.provision(linuxServer('shop', { team: 'web' }));
  expect([await destroy('nobody'), await powerOf(tenure)]).toEqual([1, 'on']);
  expect([await destroy('operator'), await destroy('operator'), await powerOf(tenure)]).toEqual([0, 0, '']);
});
