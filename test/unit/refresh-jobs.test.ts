import { refreshJobs } from '../../functions/lifecycle/automation/refresh.ts';

const fleet = (platform, size) =>
  Array.from({ length: size }, (_, index) => ({
    name: `${platform}-${index}`,
    endpoint: platform,
    platform,
    observed: { at: new Date(Date.UTC(2030, 0, 7) - index * 1000).toISOString() },
  }));

test.each([
  ['vra8', 2000, [2000]],
  ['vra8', 2440, [1220, 1220]],
  ['vcd', 4001, [1334, 1334, 1333]],
  ['vra7', 260, [130, 130]],
])('the refresh of %s shares %i deployments out as %j', (platform, size, sizes) => {
  const jobs = refreshJobs(fleet(platform, size));

  expect(jobs.map(({ deployments }) => deployments.length)).toEqual(sizes);
  expect(new Set(jobs.flatMap(({ deployments }) => deployments)).size).toBe(size);
});

test('each endpoint has its own jobs, which begin with what was read longest ago', () => {
  expect(refreshJobs([...fleet('vcd', 2), ...fleet('azure', 3)])).toEqual([
    { endpoint: 'azure', deployments: ['azure-2', 'azure-1', 'azure-0'] },
    { endpoint: 'vcd', deployments: ['vcd-1', 'vcd-0'] },
  ]);
});
