// docs/reference/leases.md
import { destroyTime, holdOn } from '../../../functions/rules/leases/expiry.ts';
import { extended, firstLease } from '../../../functions/rules/leases/terms.ts';
import { leaseWarnings } from '../../../functions/rules/leases/warnings.ts';
import { LeasePolicy } from '../../../model/lease.ts';
import { at, DAY, expired, HOUR, jan, lease, machine, operation, seen, shop } from './records.ts';

const warned = (days, end = '10 00:00') => ({
  automation: { warned: { end: jan(end), secondsAhead: days * DAY } },
});
const givenAt = (time) => ({ desired: { lease: lease({ setAt: jan(time) }) } });

test.each([
  ['is three days before the end', '02 00:00', {}, ['07 00:00']],
  ['is a day before, once that has gone out', '07 00:00', warned(3), ['09 00:00']],
  ['is none, once both have', '09 00:00', warned(1), []],
  ['is only the most urgent, after an outage', '09 12:00', {}, ['09 00:00']],
  ['skips one that was past when the lease was given', '08 00:00', givenAt('08 00:00'), ['09 00:00']],
  ['never skips the last', '09 22:00', givenAt('09 22:00'), ['09 00:00']],
  ['is armed again by an extension', '05 00:00', warned(1, '05 12:00'), ['07 00:00']],
  ['is none, once the lease has ended', '10 00:00', {}, []],
])('the next warning of a lease that ends on the 10th %s', (_, now, revision, expected) => {
  const record = shop({ desired: { lease: lease() } }, revision);

  expect(leaseWarnings(record, at(now)).map((warning) => warning.at)).toEqual(expected.map(jan));
});

const paused = (since, until) => ({ pauses: [{ since: jan(since), until: until && jan(until) }] });
const downUntil = (time) => ({ resumedAt: jan(time), now: jan(time) });

test.each([
  ['after its grace', {}, {}, '17 00:00'],
  ['counting from a late stop', { stopped: '11 06:00' }, {}, '18 06:00'],
  ['counting from a late notice', { told: '12 00:00' }, {}, '19 00:00'],
  ['at once, with no grace', { graceSeconds: 0 }, {}, '10 00:00'],
  ['later by the length of a pause', {}, paused('11 00:00', '13 00:00'), '19 00:00'],
  ['no later for a pause that was over', {}, paused('02 00:00', '09 00:00'), '17 00:00'],
  ['at no known time, in a pause without an end', {}, paused('11 00:00'), undefined],
  ['a day after an outage in which it fell due', {}, downUntil('20 00:00'), '21 00:00'],
  [
    'a grace after that outage, if that is shorter',
    { graceSeconds: 2 * HOUR },
    downUntil('20 00:00'),
    '20 02:00',
  ],
  ['on time, after an outage that ended days before', {}, downUntil('12 00:00'), '17 00:00'],
])('a lease that ended on the 10th destroys %s', (_, expiry, context, expected) => {
  expect(destroyTime(shop(expired(expiry)), at('14 00:00', context))).toBe(expected && jan(expected));
});

const withAStranger = {
  observed: {
    inventory: [{ kind: 'machine', platformId: 'theirs', stranger: true }],
    latest: seen([machine({ platformId: 'theirs', power: 'off' })]),
  },
};

test.each([
  ['the machines are not stopped', [expired({ stopped: null })], 'running'],
  ['a machine has been started', [expired(), { observed: { latest: seen([machine()]) } }], 'running'],
  ['it holds what Tenure did not make', [expired(), withAStranger], 'strangers'],
  ['the notice is not delivered', [expired({ told: null })], 'notice'],
  ['it is protected', [expired(), { desired: { protected: true } }], 'protection'],
  [
    'an extension waits for an approver',
    [expired(), { work: { pending: [operation('extend-lease')] } }],
    'approval',
  ],
])('the destroy waits while %s', (_, revisions, by) => {
  const [record, context] = [shop(...revisions), at('25 00:00')];

  expect([destroyTime(record, context), holdOn(record, context).by]).toEqual([undefined, by]);
});

/** The lease's end, or the code with which it is refused. */
function endOf(decide) {
  try {
    return decide()?.expiresAt.slice(8, 16).replace('T', ' ');
  } catch (error) {
    return error.problem.code;
  }
}

test.each([
  [{ by: '7d' }, '05 00:00', {}, '17 00:00'],
  [{ by: '7d' }, '12 00:00', {}, '19 00:00'],
  [{ until: jan('20 12:00') }, '05 00:00', {}, '20 12:00'],
  [{ by: '7d' }, '05 00:00', { maxTerm: '12d' }, '17 00:00'],
  [{ by: '7d' }, '05 00:00', { maxTerm: '11d' }, 'lease-limit'],
  [{ by: '7d' }, '05 00:00', { maxTotal: '16d' }, '17 00:00'],
  [{ by: '7d' }, '05 00:00', { maxTotal: '15d' }, 'lease-limit'],
])(
  'a lease from the 1st to the 10th, extended %j at %s under %j, gives %s',
  (request, now, policy, expected) => {
    const record = shop({ desired: { lease: lease() } });

    expect(endOf(() => extended(record, request, LeasePolicy.parse(policy), jan(now)))).toBe(expected);
  },
);

test.each([
  ['an operator', undefined, {}, undefined],
  ['an operator', undefined, { default: '14d' }, '15 00:00'],
  ['an operator', { term: '2h', grace: '0m' }, { default: '14d' }, '01 02:00'],
  ['an operator', { term: '2h', grace: '8d' }, {}, 'lease-limit'],
  ['an administrator', { term: '2h', grace: '8d' }, {}, '01 02:00'],
  ['an operator', { term: '20d' }, { maxTerm: '14d' }, 'lease-limit'],
])('%s who asks on the 1st for %j under %j gets %s', (who, asked, policy, expected) => {
  const decide = () =>
    firstLease(asked, LeasePolicy.parse(policy), jan('01 00:00'), who === 'an administrator');

  expect(endOf(decide)).toBe(expected);
});
