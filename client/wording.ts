// What the command line and the web console say in the same words.
import type { Deployment, DiskView, Operation, Plan, PlannedChange, PowerChange } from '../model/api.ts';
import type { PauseScope } from '../model/pause.ts';
import type { RolloutSummary } from '../model/rollout.ts';
import type { Rule } from '../model/schedule.ts';
import type { Estimate, Me } from '../model/teams.ts';
import { countOf } from '../model/wording.ts';

const NO_ROLE =
  'You have no role, and signing in grants nothing by itself. An administrator can add one of your groups to a team in Tenure’s configuration, or to its operators if it has no teams.';

export const PAUSED = 'No lease or schedule stops, starts or deletes its machines until it is resumed.';

export const hasNoRole = ({ isAdmin, teams }: Me) => !isAdmin && teams.length === 0;

export const noRole = ({ whyNoRole }: Me) => (whyNoRole ? `${NO_ROLE} ${whyNoRole}` : NO_ROLE);

export function elapsed(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds) / 1000;
  if (seconds < 59.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  const [larger, smaller, units] =
    whole < 3600 ? [whole / 60, whole % 60, 'ms'] : [whole / 3600, (whole % 3600) / 60, 'hm'];
  return `${Math.floor(larger)}${units.charAt(0)}${String(Math.floor(smaller)).padStart(2, '0')}${units.charAt(1)}`;
}

export function timeTaken({ createdAt, endedAt }: Operation): string | undefined {
  return endedAt ? elapsed(Date.parse(endedAt) - Date.parse(createdAt)) : undefined;
}

export function whyTwoApprovers({ trigger, lapsesAt }: Operation): string | undefined {
  return lapsesAt && trigger === 'console'
    ? 'The request needs two different approvers, because it came from the Step Functions console and its author is unknown.'
    : undefined;
}

export function valueText(value: unknown): string {
  if (value === null) return '-';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** A value in a plan, with tags and networks as a person would write them. */
export function plannedText(field: string, value: PlannedChange['to']): string {
  if (typeof value !== 'object' || value === null || !['tags', 'networks', 'dependsOn'].includes(field))
    return valueText(value);
  const items = Array.isArray(value)
    ? value.map(valueText)
    : Object.entries(value).map(([key, each]) => `${key}=${valueText(each)}`);
  return items.join(', ') || 'none';
}

/** A machine's place in its deployment's order. It is empty for a machine that has none. */
export function orderText({ dependsOn, startDelay, shutdown }: Deployment['machines'][number]): string {
  return [
    dependsOn.length > 0 && `depends on ${dependsOn.join(', ')}`,
    startDelay && `start delay ${startDelay}`,
    shutdown === 'graceful-only' && 'graceful shutdown only',
  ]
    .filter(Boolean)
    .join('; ');
}

/** Who or what changed a machine's power, as the end of a sentence. */
export function causeText({ cause, actor = cause, action, schedule }: PowerChange): string {
  switch (cause) {
    case 'found':
      return 'when Tenure first saw it';
    case 'outside':
      return 'from outside Tenure';
    case 'platform-lease':
      return 'by the platform’s own lease';
    case 'lease':
      return 'by its lease';
    case 'schedule':
      return schedule ? `by the schedule ${schedule}` : 'by its schedule';
    case 'snapshot-expiry':
      return 'while an expired snapshot was deleted';
    case 'api':
    case 'hook':
    case 'console':
      return !action || /^(power-|suspend)/.test(action) ? `by ${actor}` : `by ${actor}’s ${action}`;
  }
}

/** Either lease makes a deployment `expired`, so its status does not tell which of them has ended. */
export function endedLeases({ status, observedAt, confirmedAt, lease }: Deployment): {
  own: boolean;
  platform: boolean;
} {
  const hadCome = (time: string | null) =>
    Date.parse(time ?? '') <= Date.parse(confirmedAt ?? observedAt ?? '');
  const platform = hadCome(lease.platformExpiresAt);
  return { own: status === 'expired' && (!platform || hadCome(lease.expiresAt)), platform };
}

export function ruleText({ days, start, stop }: Rule): string {
  return start && stop
    ? `${days} ${start}-${stop}`
    : `${days} ${start ? `start ${start}` : `stop ${stop ?? ''}`}`;
}

export function purposeOf({ boot, foreign, keep }: DiskView): string {
  if (boot) return 'boot';
  if (foreign) return 'someone else’s';
  return keep ? 'data, keep' : 'data';
}

export function rolloutProgress({ counts: { total, succeeded, failed } }: RolloutSummary): string {
  return `${succeeded} of ${total} succeeded${failed > 0 ? `, ${failed} failed` : ''}`;
}

export function rolloutLimits({ maxFailures, maxDelay }: RolloutSummary): string {
  return (
    countOf(maxFailures + 1, 'failure') +
    (maxDelay ? `, or a batch that has not finished in ${maxDelay}` : '')
  );
}

export function whyHalted({ haltedBy, maxDelay }: RolloutSummary): string | undefined {
  if (!haltedBy) return undefined;
  return haltedBy === 'maxDelay'
    ? `A batch had not finished ${maxDelay ?? ''} after it was due, so nothing more was begun.`
    : 'More deployments failed than the rollout allows, so the rest were not begun.';
}

export function rolloutSteps({ steps }: RolloutSummary): string[] {
  return steps.map(({ action, details }) => (details ? `${action} (${details})` : action));
}

export function pauseScope({ endpoint, team }: PauseScope): string {
  return (
    [endpoint && `endpoint ${endpoint}`, team && `team ${team}`].filter(Boolean).join(', ') || 'everything'
  );
}

export function hooksText(hooks: NonNullable<Plan['hooks']>): string {
  return `The request calls these hooks: ${hooks.map(({ name, point }) => `${name} (${point})`).join(', ')}.`;
}

export function lastMachinesText({ lastMachines }: Deployment): string {
  return lastMachines
    .map(({ name, addresses }) => (addresses.length > 0 ? `${name} (${addresses.join(', ')})` : name))
    .join(', ');
}

/** Such as "1 machine, 2 CPUs, 4 GB of memory". A figure that is not known is left out. */
export function sizeText({ machines, cpus, memoryMb, diskGb }: Estimate): string {
  const figures = [
    machines && countOf(machines, 'machine'),
    cpus && countOf(cpus, 'CPU'),
    memoryMb && `${memoryMb % 512 === 0 ? `${memoryMb / 1024} GB` : `${memoryMb} MB`} of memory`,
    diskGb && `${diskGb} GB of disk`,
  ];
  return figures.filter(Boolean).join(', ') || 'Not known beforehand';
}

/** What needs attention, in a few words. */
export function failureText({ action, isOversized }: NonNullable<Deployment['failure']>): string {
  return isOversized ? 'larger than declared' : `${action} failed`;
}

/** The times in the service's sentences. One that follows an option or a quotation mark is to be kept as it is. */
export const timesInSentences = /(?<!--[a-z-]+ |")\d{4}-\d\d-\d\dT[\d:.]{8,12}Z/g;
