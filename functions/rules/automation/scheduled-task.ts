import type { ActionRequest } from '../../../model/actions.ts';
import type { LeasePolicy } from '../../../model/lease.ts';
import type { Pause } from '../../../model/pause.ts';
import type { Remedy } from '../../../model/remedy.ts';
import type { Schedule } from '../../../model/schedule.ts';
import type { Expiry } from '../../../model/timekeeping.ts';

/** What the rules need to know besides the record. */
export interface PolicyContext {
  now: string;
  policy: LeasePolicy;
  refreshEverySeconds: number;
  /** Its platform's listings can serve the refreshes of many deployments at once. */
  listsFleet?: boolean;
  /** Those that cover the deployment, past ones too. */
  pauses: Pause[];
  schedule?: Schedule;
  /** How long before each start the schedule begins it, if it starts early. */
  leadSeconds?: number;
  /** When ticks began again after the last outage. */
  resumedAt: string;
}

/** Something that Tenure is to do by itself, when, and why. */
export type ScheduledTask = { at: string; reason: string } & (
  | { kind: 'warn'; of: 'tenure' | 'platform'; end: string; secondsAhead: number; remedy: Remedy }
  | { kind: 'expire' }
  | { kind: 'announce-again' }
  | { kind: 'report-hold'; by: NonNullable<Expiry['heldBy']>; remedy?: Remedy }
  | { kind: 'refresh' }
  | { kind: 'resend-notice'; sequence: number }
  /** `key` tells this task from the next of its kind. */
  | {
      kind: 'operation';
      trigger: 'lease' | 'schedule' | 'snapshot-expiry' | 'hook';
      request: ActionRequest;
      key: string;
    }
);

export type ScheduledTaskOf<Kind extends ScheduledTask['kind']> = Extract<ScheduledTask, { kind: Kind }>;
