// docs/reference/schedules.md, on starting early.
import { leadsOn } from '../../../functions/rules/schedules/early-starts.ts';
import { jan } from './records.ts';

const starts = (count, more) =>
  Array(count).fill({ schedule: 'office', at: jan('08 07:00'), delays: 0, ...more });
const later = { schedule: 'shop', at: jan('08 07:10'), on: 60 };

test.each([
  [
    'few starts need only the slowest one’s time, and a tick',
    [...starts(3, { on: 60 }), ...starts(1, { on: 300 })],
    { office: 7 },
  ],
  ['many share the slots', starts(200, { on: 60 }), { office: 24 }],
  [
    'a stop stands in for a start that was never timed, with the delays added',
    starts(1, { off: 50, delays: 600 }),
    { office: 13 },
  ],
  ['so do the others on the endpoint', [...starts(1, { on: 600 }), ...starts(99, {})], { office: 119 }],
  [
    'schedules with the same start begin together',
    [...starts(100, { on: 60 }), ...starts(100, { on: 60, schedule: 'shop' })],
    { office: 24, shop: 24 },
  ],
  [
    'an earlier start makes room for a later one',
    [...starts(200, { on: 60 }), ...starts(200, later)],
    { office: 37, shop: 24 },
  ],
  [
    'a start on another day takes no room',
    [...starts(1, { on: 50 }), ...starts(200, { ...later, at: jan('09 07:00') })],
    { office: 2, shop: 24 },
  ],
  ['no start is more than six hours early', starts(5000, { on: 600 }), { office: 360 }],
])('with ten slots, %s', (_, given, minutes) => {
  const leads = leadsOn('vra8', 10, given);

  expect(Object.fromEntries(leads.map(({ schedule, seconds }) => [schedule, seconds / 60]))).toEqual(minutes);
});
