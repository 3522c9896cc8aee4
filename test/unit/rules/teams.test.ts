// docs/reference/teams.md
import { deletes } from '../../../functions/rules/status/allowed.ts';
import { needsApproval } from '../../../functions/rules/teams/outcomes.ts';
import { may, rolesOf, SERVICE_RIGHTS } from '../../../functions/rules/teams/rights.ts';
import { machine, shop } from './records.ts';

const staffed = (team) => ({
  viewers: [`${team}-all`],
  operators: [`${team}-dev`],
  approvers: [`${team}-leads`],
});
const withTeams = { teams: { web: staffed('web'), data: staffed('data') } };

const rightsOf = (group, config = withTeams) => {
  const isAdmin = group === 'admins';
  return { isAdmin, roles: rolesOf(config, isAdmin, (members) => members.includes(group)) };
};
const rolesIn = (team, rights) =>
  ['viewer', 'operator', 'approver'].filter((role) => may(rights, role, team));

test.each([
  ['web-all', 'web', ['viewer']],
  ['web-dev', 'web', ['viewer', 'operator']],
  ['web-leads', 'web', ['viewer', 'approver']],
  ['admins', 'web', ['viewer', 'operator', 'approver']],
  ['data-dev', 'web', []],
  ['sales', 'web', []],
  ['web-dev', 'disbanded', []],
  ['admins', 'disbanded', ['viewer', 'operator', 'approver']],
])('someone of %s acts in the team %s as %j', (group, team, expected) => {
  expect(rolesIn(team, rightsOf(group))).toEqual(expected);
});

test.each([
  ['developers', ['viewer', 'operator']],
  ['sales', []],
])('without teams, someone of %s acts as %j', (group, expected) => {
  expect(rolesIn('default', rightsOf(group, { operators: ['developers'] }))).toEqual(expected);
});

test('the Step Functions console operates every team, and approves nothing', () => {
  expect(rolesIn('web', SERVICE_RIGHTS)).toEqual(['viewer', 'operator']);
});

const deleting = (...disks) => ({ changes: [{ kind: 'delete-machine', machine: machine({ disks }) }] });

test.each([
  ['destroy', 'waits', { action: 'destroy' }, {}],
  ['destroy', 'waits', { action: 'remove-machines' }, {}],
  ['destroy', 'waits', { action: 'release' }, {}],
  ['destroy', 'waits', { action: 'apply' }, deleting()],
  ['destroy', 'goes ahead', { action: 'apply' }, { changes: [{ kind: 'resize' }] }],
  ['destroy', 'waits', { action: 'update-inputs', allowDataLoss: true }, {}],
  ['destroy', 'goes ahead', { action: 'update-inputs' }, {}],
  ['destroy', 'waits', { action: 'run' }, { deletes: true }],
  ['destroy', 'waits', { action: 'destroy' }, { isAutomatic: true }],
  ['remove-machines', 'waits', { action: 'destroy' }, {}],
  ['remove-machines', 'goes ahead', { action: 'release' }, {}],
  ['remove-disk', 'waits', { action: 'destroy' }, deleting({ name: 'data' })],
  ['remove-disk', 'goes ahead', { action: 'destroy' }, deleting({ boot: true }, { keep: true })],
  ['remove-disk', 'waits', { action: 'revert-snapshot' }, {}],
  ['delete-snapshot', 'waits', { action: 'snapshot', replace: true }, {}],
  ['delete-snapshot', 'goes ahead', { action: 'snapshot' }, {}],
  [
    'resize',
    'waits',
    { action: 'update-inputs' },
    { lookups: { expects: { sizes: { 'vm-1': { cpus: 4 } } } } },
  ],
  ['resize', 'waits', { action: 'repair-drift' }, { changes: [{ kind: 'resize' }] }],
  ['add-machines', 'waits', { action: 'update-inputs' }, { lookups: { expects: { aNewMachine: true } } }],
  ['power-off', 'waits', { action: 'suspend' }, {}],
  ['power-off', 'goes ahead', { action: 'power-off' }, { isAutomatic: true }],
  ['reboot', 'waits', { action: 'reset' }, {}],
  ['reboot', 'goes ahead', { action: 'power-off' }, {}],
])('with %s listed, this %s: %j %j', (listed, expected, request, { isAutomatic = false, ...known }) => {
  const admission = { record: shop(), lookups: {}, deletes: deletes(request), changes: [], ...known };

  expect(needsApproval({ approvals: [listed] }, request, admission, isAutomatic)).toBe(expected === 'waits');
});
