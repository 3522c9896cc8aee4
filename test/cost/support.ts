// For scenarios about cost. A CPU costs 1 an hour, a GB of memory 0.1, and a GB of disk 0.01.
import { goTo } from '../support/timekeeping.ts';

export const rates = { currency: 'EUR', cpuHour: 1, memoryGbHour: 0.1, diskGbMonth: 7.3 };

/** Tasks that are over at once, so that hours come out whole, and no lease of the platform's own. */
export const priced = {
  settings: { taskMs: 0, vcd: { runtimeLeaseSeconds: 0, storageLeaseSeconds: 0 } },
  endpoint: { rates },
};

export const hoursOn = (tenure, hours) =>
  goTo(tenure, new Date(tenure.clock.time + hours * 3_600_000).toISOString());

export async function usageBy({ api }, by = 'deployment', more = '') {
  const { status, body } = await api.get(
    `/v1/reports/usage?by=${by}${more.includes('from') ? '' : '&from=2030-01-01'}${more}`,
  );
  if (status !== 200) throw new Error(`There is no report: ${JSON.stringify(body)}`);
  return body.items;
}

/** Within what an operation's few seconds add. */
export function about(figures) {
  const near = (value) => ({
    asymmetricMatch: (actual) =>
      typeof actual === 'number' && Math.abs(actual - value) <= Math.abs(value) * 0.005 + 0.02,
    toAsymmetricMatcher: () => `about ${value}`,
    $$typeof: Symbol.for('jest.asymmetricMatcher'),
  });
  return Object.fromEntries(
    Object.entries(figures).map(([name, value]) => [name, typeof value === 'number' ? near(value) : value]),
  );
}

export const diskGbOf = ({ machines }) =>
  machines.flatMap(({ disks }) => disks).reduce((sum, { sizeGb }) => sum + sizeGb, 0);
