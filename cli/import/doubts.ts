// What only the whole of an import shows, or only a record that an earlier run made.
import type { TenureClient } from '../../client/index.ts';
import type { Deployment, Plan } from '../../model/api.ts';
import { secondsIn } from '../../model/duration.ts';
import { type ImportSettings, importSettings } from '../../model/import.ts';
import { Usage } from '../../model/teams.ts';
import { plannedFor } from './items.ts';

const words: Record<keyof Usage, string> = {
  machines: 'machines',
  cpus: 'CPUs',
  memoryMb: 'MB of memory',
  diskGb: 'GB of disks',
};

/** The machines are there whether or not they fit, so a quota refuses no import. It refuses what the team asks for next. */
export async function quotaDoubts(client: TenureClient, plans: Plan[]): Promise<string[]> {
  const doubts: string[] = [];
  for (const team of new Set(plans.flatMap((plan) => plannedFor(plan, 'team') ?? []))) {
    const { quota, usage } = await client.team(team);
    const its = plans.filter((plan) => plannedFor(plan, 'team') === team);
    const excesses = Usage.keyof().options.flatMap((figure) => {
      const total = its.reduce((sum, { size }) => sum + (size?.[figure] ?? 0), usage[figure]);
      const limit = quota[figure] ?? Infinity;
      return total > limit ? `${total} of ${limit} ${words[figure]}` : [];
    });
    if (excesses.length > 0)
      doubts.push(
        `This takes the team ${team} over its quota, to ${excesses.join(', ')}. It can then add no more of those.`,
      );
  }
  return doubts;
}

/** An import never changes what is managed, or an old sheet would undo all that was done since. */
export function unappliedSettings(asked: ImportSettings, deployment: Deployment): string | undefined {
  const is = (actual: string | null) => (given: string) => given.toLowerCase() === actual?.toLowerCase();
  const differs = {
    team: asked.team && !is(deployment.team)(asked.team),
    owner: asked.owner && !is(deployment.owner)(asked.owner),
    tags: Object.entries(asked.tags ?? {}).some(([key, value]) => deployment.tags[key] !== value),
    lease: asked.lease !== undefined && !hasLease(deployment, asked.lease),
    schedule: asked.schedule && !is(deployment.schedule)(asked.schedule),
    management: asked.management && asked.management !== deployment.management,
  };
  const fields = importSettings.filter((field) => differs[field]);
  if (fields.length === 0) return undefined;
  const commands = new Set(fields.map((field) => commandFor[field] ?? 'set'));
  return `This was imported before, and keeps its ${fields.join(', ')}. To change that, use: ${[...commands].map((command) => `tenure ${command}`).join(', ')}`;
}

const commandFor: Partial<Record<keyof ImportSettings, string>> = {
  lease: 'lease set',
  schedule: 'schedule attach',
  management: 'manage',
};

/** An import counts its term from the deployment's `createdAt`. */
function hasLease({ createdAt, lease: { expiresAt } }: Deployment, asked: ImportSettings['lease']): boolean {
  if (!asked || !expiresAt) return !asked && !expiresAt;
  return Date.parse(expiresAt) - Date.parse(createdAt) === secondsIn(asked.term) * 1000;
}
