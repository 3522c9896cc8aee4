import type { PowerChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { listOf, timeText } from '../../../model/wording.ts';

const MOST_CAUSES_SHOWN = 5;

/** What was recorded when each machine that is not running stopped. */
export function whyOff(record: DeploymentRecord): string | null {
  const machines = record.observed.latest?.machines ?? [];
  const byCause = new Map<string, { change?: PowerChange; names: string[] }>();
  for (const { name, platformId, power } of machines) {
    if (power !== 'off' && power !== 'suspended') continue;
    const change = record.observed.powerChanges?.[platformId];
    const key = change?.operationId ?? JSON.stringify(change ?? null);
    const { change: first = change, names = [] } = byCause.get(key) ?? {};
    byCause.set(key, { change: first, names: [...names, name] });
  }
  const sentences = [...byCause.values()].map(({ change, names }) =>
    describeStop(record, change, names.length === machines.length ? 'it' : listOf(names)),
  );
  return sentences.slice(0, MOST_CAUSES_SHOWN).join(' ') || null;
}

function describeStop(
  { endpoint, desired }: DeploymentRecord,
  change: PowerChange | undefined,
  what: string,
): string {
  if (!change) return `Tenure has no record of what stopped ${what}.`;
  const { cause, actor = cause, action = 'power-off', schedule } = change;
  const at = timeText(change.at);
  switch (cause) {
    case 'found':
      return `Tenure found ${what} stopped when it first looked, at ${at}.`;
    case 'outside':
      return `Someone or something outside Tenure stopped ${what}, which Tenure saw at ${at}.`;
    case 'platform-lease':
      return `The lease that ${endpoint} itself has on it ended at ${at}, and stopped ${what}.`;
    case 'schedule':
      return `The schedule${schedule ? ` ${schedule}` : ''} stopped ${what} at ${at}.`;
    case 'lease':
      return desired.lease?.expiry && !desired.recycled && what === 'it'
        ? `The lease ended at ${timeText(desired.lease.expiresAt)}.`
        : `The lease stopped ${what} at ${at}.`;
    default:
      return action === 'power-off' || action === 'suspend'
        ? `${actor} stopped ${what} at ${at}.`
        : `The ${action} that ${actor} asked for left ${what} stopped at ${at}.`;
  }
}
