// docs/reference/deployments.md
import { deletes, refusalOf } from '../../../functions/rules/status/allowed.ts';
import { statusOf } from '../../../functions/rules/status/status.ts';
import { expired, jan, operation, seen, shop } from './records.ts';

const nothingMade = { whole: false, observed: { inventory: [], latest: undefined } };
const destroying = { work: { queue: [operation('destroy')], run: { begunAt: jan('07 09:00') } } };

test.each([
  ['was built to the end', [], 'ready'],
  ['is being provisioned', [nothingMade, { work: { queue: [operation('provision')] } }], 'creating'],
  ['is being destroyed', [destroying], 'destroying'],
  [
    'has a destroy waiting behind other work',
    [{ work: { queue: [operation('reboot'), operation('destroy')] } }],
    'ready',
  ],
  ['was not built to the end', [{ whole: false }], 'failed'],
  ['was turned down', [nothingMade, { abandoned: 'rejected' }], 'rejected'],
  ['was cancelled before a machine was made', [nothingMade, { abandoned: 'cancelled' }], 'cancelled'],
  ['was cancelled after a machine was made', [{ whole: false, abandoned: 'cancelled' }], 'failed'],
  ['has come to the end of its lease', [expired()], 'expired'],
  ['was deleted on the platform', [{ observed: { latest: seen([], { exists: false }) } }], 'missing'],
  ['was destroyed', [{ gone: 'destroyed' }], 'destroyed'],
  ['was released', [{ gone: 'released' }], 'released'],
])('a deployment that %s', (_, revisions, status) => {
  expect(statusOf(shop(...revisions))).toBe(status);
});

const answerTo = (request, revision) =>
  refusalOf(shop(revision), { action: request.action, deletes: deletes(request) })?.problem.code ?? 'allowed';

test.each([
  [{ action: 'destroy' }, 'protected'],
  [{ action: 'remove-machines' }, 'protected'],
  [{ action: 'remove-disk' }, 'protected'],
  [{ action: 'delete-snapshot' }, 'protected'],
  [{ action: 'revert-snapshot' }, 'protected'],
  [{ action: 'snapshot', replace: true }, 'protected'],
  [{ action: 'snapshot' }, 'allowed'],
  [{ action: 'update-inputs', allowDataLoss: true }, 'protected'],
  [{ action: 'update-inputs' }, 'allowed'],
  [{ action: 'detach-disk' }, 'allowed'],
  [{ action: 'power-off' }, 'allowed'],
  [{ action: 'release' }, 'allowed'],
])('under protection, %j is %s', (request, expected) => {
  expect(answerTo(request, { desired: { protected: true } })).toBe(expected);
});

const states = {
  expired: expired(),
  'only observed': { desired: { management: 'observe' } },
  'being destroyed': destroying,
  destroyed: { gone: 'destroyed' },
};

test.each([
  ['expired', 'power-on', 'wrong-state'],
  ['expired', 'run', 'wrong-state'],
  ['expired', 'add-machines', 'wrong-state'],
  ['expired', 'power-off', 'allowed'],
  ['expired', 'extend-lease', 'allowed'],
  ['expired', 'destroy', 'allowed'],
  ['only observed', 'power-off', 'wrong-state'],
  ['only observed', 'destroy', 'wrong-state'],
  ['only observed', 'refresh', 'allowed'],
  ['only observed', 'release', 'allowed'],
  ['being destroyed', 'extend-lease', 'wrong-state'],
  ['being destroyed', 'destroy', 'allowed'],
  ['destroyed', 'destroy', 'allowed'],
  ['destroyed', 'power-on', 'wrong-state'],
])('on a deployment that is %s, %s is %s', (state, action, expected) => {
  expect(answerTo({ action }, states[state])).toBe(expected);
});
