// vRA's own lease, which Tenure keeps ahead of its own.
import { startQuickly } from '../support/platforms.ts';
import { goTo, jan } from '../support/timekeeping.ts';
import { fromItem, vra7As } from '../support/vra7.ts';

/** Gives a deployment 10 days from Tenure, which with its grace needs vRA's lease to last until 25 January. */
async function anHourIntoTheLease(vra7) {
  const tenure = await startQuickly({ vra7 });
  const { platformId } = await tenure.provision(fromItem('Linux Server', undefined, { lease: '10d' }));
  await goTo(tenure, jan('07 10:00'));

  const { expiryDate } = await (await vra7As(tenure.sim)).read(`/deployments/${platformId}`);
  expect((await tenure.deployment('lab')).lease.platformExpiresAt).toBe(expiryDate);
  return { lastDay: expiryDate?.slice(0, 10), tasks: await tenure.sim.tasks() };
}

test('a lease that is too short is moved past Tenure’s and its grace', async () => {
  expect((await anHourIntoTheLease({ leaseDays: 2 })).lastDay).toBe('2030-01-25');
});

test.each([
  [60, '2030-03-08'],
  [null, undefined],
])('a lease of %s days is left as it is', async (leaseDays, lastDay) => {
  expect(await anHourIntoTheLease({ leaseDays })).toEqual({ lastDay, tasks: ['Provision'] });
});

test.each([
  ['fails', '2030-01-13'],
  ['refused', '2030-01-13'],
  ['shortened', '2030-01-14'],
])(
  'with a limit of 7 days (beyond it: %s), a renewal gets as far as %s',
  async (leaseBeyondLimit, lastDay) => {
    expect(await anHourIntoTheLease({ leaseDays: 2, maxLeaseDays: 7, leaseBeyondLimit })).toMatchObject({
      lastDay,
    });
  },
);
