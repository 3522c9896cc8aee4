// The adapter alone, on the simulator: what becomes of the platform's lease when it is asked to renew it.
import { Http } from '../../functions/platforms/http.ts';
import { axiosTransport } from '../../functions/platforms/transport.ts';
import { vra7Adapter } from '../../functions/platforms/vra7/adapter.ts';
import { accounts } from '../../simulator/vra7/seed.ts';
import { simulator } from '../support/simulator.ts';
import { StillClock } from '../support/still-clock.ts';
import { vra7As } from '../support/vra7.ts';

const DAY = 86_400_000;

async function deploymentWith(vra7) {
  const clock = new StillClock();
  const start = clock.time;
  const wait = () => clock.jumpTo(clock.time + 10_000);
  const sim = await simulator(clock, { settings: { vra7 } });
  const vra = await vra7As(sim);
  await vra.deploy('Linux Server');
  wait();
  const [{ id: platformId }] = await sim.inventory('deployment');
  const endpoint = { name: 'vra7', ...sim.config.endpoints.vra7 };
  const adapter = vra7Adapter(
    new Http(endpoint, axiosTransport(endpoint), clock),
    { current: async () => ({ token: (await vra7As(sim, accounts.tenure)).token }) },
    { name: 'lab', placement: 'Sandbox', platformId, inventory: [], note: {} },
  );
  const dayOf = (time) => time && Math.round((Date.parse(time) - start) / DAY);

  async function succeeds({ order: wish, key }) {
    const { order, clues } = await adapter.prepare(wish);
    const call = { clues, marker: `tenure-${key}`, sendBy: new Date(clock.time + 5000).toISOString() };
    const accepted = await adapter
      .submit(order, call)
      .catch((error) => expect(error.problem.code).toBe('platform-refused'));
    wait();
    return accepted && (await adapter.follow({ ...call, ...accepted })).state === 'succeeded';
  }

  /** Takes the adapter's ways in turn, as a step does, and answers with the day on which the lease then ends. */
  async function renewUntilDay(day) {
    const changes = [
      { kind: 'renew-lease', key: 'renew-lease', until: new Date(start + day * DAY).toISOString() },
    ];
    const [latest, failed] = [await adapter.observe(), new Set()];
    for (;;) {
      const [call] = adapter.choose({ changes, latest, findings: {}, failed });
      if (!call || (await succeeds(call)) || !call.fallback) break;
      failed.add(call.key);
    }
    const { expiryDate } = await vra.read(`/deployments/${platformId}`);
    expect((await adapter.observe()).platformExpiresAt).toBe(expiryDate ?? undefined);
    return dayOf(expiryDate);
  }
  return { sim, renewUntilDay };
}

test('a lease is moved to the day that is asked for, and never back', async () => {
  const { sim, renewUntilDay } = await deploymentWith({ leaseDays: 10 });

  expect([await renewUntilDay(20), await renewUntilDay(15)]).toEqual([20, 20]);
  expect(await sim.tasks()).toHaveLength(2);
});

test('a deployment with no lease is not given one', async () => {
  const { sim, renewUntilDay } = await deploymentWith({});

  expect(await renewUntilDay(20)).toBeNull();
  expect(await sim.tasks()).toEqual(['Provision']);
});

test.each([
  ['fails', 30],
  ['refused', 30],
  ['shortened', 35],
])('with a limit of 35 days (beyond it: %s), a renewal gets to day %i', async (leaseBeyondLimit, day) => {
  const { renewUntilDay } = await deploymentWith({ leaseDays: 10, maxLeaseDays: 35, leaseBeyondLimit });

  expect(await renewUntilDay(90)).toBe(day);
});
