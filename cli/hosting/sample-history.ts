// Three months in the life of a few deployments. They are really lived, on the simulated clock, so that the reports have true figures.
import type { ActionRequest, DeploymentSpec, Schedule, TenureClient } from '../../client/index.ts';

export const WEEKS_OF_HISTORY = 13;
const WEEK_MS = 7 * 86_400_000;

export interface Stage {
  client: TenureClient;
  /** When the tour begins, in milliseconds. */
  monday: number;
  /** Lets the tick act on that time, or on the real one if that is earlier. */
  skipTo: (time: number) => Promise<void>;
  /** Waits until no deployment has work. */
  letWorkEnd: () => Promise<void>;
}

const server = (cpuCount: number) => ({
  item: 'Linux Server',
  inputs: { cpuCount, totalMemoryMB: 2048 * cpuCount },
});

const made = (name: string, team: string, env: string, more: Partial<DeploymentSpec>) => ({
  name,
  endpoint: 'vra8',
  team,
  tags: { env },
  ...more,
});

/** What is made, or asked of a deployment, on the Monday of each week. */
const happenings: Record<number, (DeploymentSpec | [string, ActionRequest])[]> = {
  1: [
    made('storefront', 'web', 'staging', { catalog: server(8), schedule: 'release-weeks' }),
    made('warehouse', 'data', 'prod', { catalog: server(4) }),
    made('old-crm', 'default', 'test', { catalog: server(4) }),
  ],
  3: [
    made('notebooks', 'data', 'dev', { catalog: server(4), schedule: 'release-weeks' }),
    ['warehouse', { action: 'snapshot', name: 'before-upgrade' }],
  ],
  7: [
    ['old-crm', { action: 'power-off', reason: 'The new CRM has replaced this one.' }],
    ['warehouse', { action: 'resize', cpus: 6, allowRestart: true }],
  ],
};

const owners: Record<string, string> = { web: 'web-on-call', data: 'data-engineering' };

/** Each start and stop takes real time to play, so this schedule has only two a month. */
const releaseWeeks: Schedule = {
  timeZone: 'UTC',
  rules: [
    { days: 'mon#1', start: '07:00' },
    { days: 'fri#3', stop: '19:00' },
  ],
  holidays: [],
  enforce: false,
};

export async function liveSampleHistory({ client, monday, skipTo, letWorkEnd }: Stage): Promise<void> {
  await client.putSchedule('release-weeks', releaseWeeks);
  const { items: boundaries } = await client.previewSchedule(releaseWeeks, { count: 8 });
  const moments = [
    ...Object.entries(happenings).map(([week, changes]) => ({
      time: monday + Number(week) * WEEK_MS,
      changes,
    })),
    ...boundaries.map(({ at }) => ({ time: Date.parse(at), changes: [] })),
  ];
  for (const { time, changes } of moments.sort((a, b) => a.time - b.time)) {
    if (time > Date.now()) return;
    await skipTo(time);
    for (const change of changes) {
      if (Array.isArray(change)) await client.act(...change);
      else {
        await client.provision(change);
        await client.patch(change.name, { owner: owners[change.team ?? ''] ?? 'sales-it' });
      }
    }
    await letWorkEnd();
  }
}
