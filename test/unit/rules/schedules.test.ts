// docs/reference/schedules.md. The boundaries themselves are in boundaries.test.ts.
import { scheduleTasks } from '../../../functions/rules/schedules/schedule.ts';
import { at, expired, jan, machine, seen, shop } from './records.ts';

const officeHours = {
  timeZone: 'UTC',
  rules: [{ days: 'mon-fri', start: '07:00', stop: '19:00' }],
  holidays: [],
  enforce: false,
};

const handledUpTo = (time, more = {}) => ({
  desired: { schedule: { name: 'office-hours', since: jan('01 00:00'), handledUpTo: jan(time), ...more } },
});
const off = { observed: { latest: seen([machine({ power: 'off' })]) } };
const [enforced, onlyStops] = [
  { enforce: true },
  { enforce: true, rules: [{ days: 'daily', stop: '19:00' }] },
];

test.each([
  ['acts on a boundary that has passed', '07 19:01', [handledUpTo('07 07:00')], {}, ['power-off']],
  ['acts on it once', '07 19:01', [handledUpTo('07 19:00')], {}, []],
  ['acts only on the latest of several', '09 08:00', [handledUpTo('07 07:00'), off], {}, ['power-on']],
  [
    'waits for the next boundary when newly attached',
    '07 22:00',
    [handledUpTo('07 21:00', { since: jan('07 21:00') })],
    enforced,
    [],
  ],
  ['lets a person’s change hold', '07 22:00', [handledUpTo('07 21:00')], {}, []],
  ['corrects that change, if it is enforced', '07 22:00', [handledUpTo('07 21:00')], enforced, ['power-off']],
  ['is never enforced if it only stops', '07 22:00', [handledUpTo('07 21:00')], onlyStops, []],
  [
    'passes a boundary during a hold',
    '07 19:01',
    [handledUpTo('07 12:00', { holdUntil: jan('07 23:00') })],
    {},
    [],
  ],
  [
    'has its way when the hold ends',
    '07 23:00',
    [handledUpTo('07 12:00', { holdUntil: jan('07 23:00') })],
    {},
    ['power-off'],
  ],
  [
    'starts nothing on a holiday',
    '08 07:01',
    [handledUpTo('07 19:00'), off],
    { holidays: ['2030-01-08'] },
    [],
  ],
  [
    'still stops on a holiday',
    '08 19:01',
    [handledUpTo('07 19:00')],
    { holidays: ['2030-01-08'] },
    ['power-off'],
  ],
  ['never starts what has expired', '11 07:01', [handledUpTo('10 19:00'), expired()], {}, []],
  ['never starts what has failed', '08 07:01', [handledUpTo('07 19:00'), off, { whole: false }], {}, []],
  [
    'does not start a machine whose file says off',
    '08 07:01',
    [handledUpTo('07 19:00'), off, { desired: { machines: [{ platformId: 'vm-1', standby: 'off' }] } }],
    {},
    [],
  ],
])('a schedule %s', (_, now, revisions, settings, expected) => {
  const tasks = scheduleTasks(shop(...revisions), at(now, { schedule: { ...officeHours, ...settings } }));

  expect(tasks.filter((task) => task.at <= jan(now)).map(({ request }) => request.action)).toEqual(expected);
});
