import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { unmanaged } from './support.ts';

const total = (machines, figure) => machines.reduce((sum, machine) => sum + machine[figure], 0);

test.each(platforms)(
  'on $name, discovery shows size, power, age and lease, with no request for each deployment',
  async ({ spec }) => {
    const tenure = await startQuickly();
    const { endpoint, platformId, lease, createdAt } = await unmanaged(tenure, spec(2));
    const machines = await tenure.sim.inventory('machine');
    const discover = async () => {
      const since = await fromNow(tenure);
      const { items } = (await tenure.api.get(`/v1/endpoints/${endpoint}/unmanaged`)).body;
      return {
        item: items.find((each) => each.platformId === platformId),
        requests: (await since()).requests,
      };
    };

    const first = await discover();
    expect(first.item).toMatchObject({
      machines: 2,
      cpus: total(machines, 'cpus'),
      memoryMb: total(machines, 'memoryMb'),
      power: 'on',
      platformExpiresAt: lease.platformExpiresAt,
    });
    expect(Date.parse(first.item.createdAt) - Date.parse(createdAt)).toBeLessThan(60_000);
    expect(first.item.createdAt >= createdAt).toBe(true);

    await tenure.sim.outside(machines[0].id, 'power-off');
    await unmanaged(tenure, spec(1, [], { name: 'second' }));
    await tenure.skip(60);
    const second = await discover();
    expect(second.item.power).toBe('mixed');
    expect(second.requests.filter(({ path }) => path.toLowerCase().includes(platformId.slice(-36)))).toEqual(
      [],
    );
  },
);
