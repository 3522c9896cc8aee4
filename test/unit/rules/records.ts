// Records for the rules' tables. The expected values in those tables are from the pages under docs/.
import { blankRecord, revised } from '../../../functions/rules/revise.ts';
import { LeasePolicy } from '../../../model/lease.ts';

export const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];

/** `jan('08 06:00')` is that day of January 2030, in UTC. The 7th is a Monday. */
export const jan = (dayAndTime) => `2030-01-${dayAndTime.replace(' ', 'T')}:00.000Z`;

export const machine = (more = {}) => ({
  name: 'web',
  platformId: 'vm-1',
  power: 'on',
  disks: [],
  snapshots: [],
  ...more,
});

export const seen = (machines, more = {}) => ({
  exists: true,
  machines,
  looseDisks: [],
  others: [],
  ...more,
});

export const operation = (action, more = {}) => ({ id: action, action, deletes: false, ...more });

/** A ready deployment of one running machine, with each of the revisions in turn. */
export function shop(...revisions) {
  const inventory = [
    { kind: 'deployment', platformId: 'deployment-1' },
    { kind: 'machine', platformId: 'vm-1' },
  ];
  const blank = {
    kind: 'deployment',
    name: 'shop',
    whole: true,
    createdAt: jan('01 00:00'),
    ...blankRecord(),
  };
  return [{ observed: { inventory, latest: seen([machine()]) } }, ...revisions].reduce(revised, blank);
}

/** The default policy, with no pause and no outage. */
export const at = (time, more = {}) => ({
  now: jan(time),
  policy: LeasePolicy.parse({}),
  pauses: [],
  resumedAt: jan('01 00:00'),
  ...more,
});

/** A lease that was given on the 1st and ends on the 10th, with a week's grace. */
export const lease = (more = {}) => ({
  since: jan('01 00:00'),
  setAt: jan('01 00:00'),
  expiresAt: jan('10 00:00'),
  graceSeconds: 7 * DAY,
  ...more,
});

/** That lease has ended. The machines were stopped, and the notice delivered, at once. */
export function expired({ stopped = '10 00:00', told = '10 00:00', ...more } = {}) {
  const notice = { sequence: 1, sentAt: jan('10 00:00'), deliveredAt: told ? jan(told) : undefined };
  const expiry = { at: jan('10 00:00'), stoppedAt: stopped ? jan(stopped) : undefined, notice };
  return {
    desired: { lease: lease({ expiry, ...more }) },
    observed: { latest: seen([machine({ power: stopped ? 'off' : 'on' })]) },
  };
}
