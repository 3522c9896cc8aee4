// A freeze is a pause that also refuses what people ask for.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Pause, PauseScope } from '../../../model/pause.ts';
import { Refusal } from '../../../model/problem.ts';
import { sentence, timeText } from '../../../model/wording.ts';
import { withEvent } from '../operations/events.ts';
import { END_OF_TIME, byTime } from '../time.ts';
import { covers, isInForce } from './pauses.ts';

/** The freezes that hold for something at a time, the one that lasts longest first. */
export function freezesOn(subject: PauseScope, pauses: Pause[], at: string): Pause[] {
  return pauses
    .filter((pause) => pause.freeze && isInForce(pause, at) && covers(pause, subject))
    .sort((a, b) => byTime(b.until ?? END_OF_TIME, a.until ?? END_OF_TIME));
}

export function describeFreeze({ endpoint, team, until, actor, reason }: Pause): string {
  const scope = [endpoint && ` on ${endpoint}`, team && ` of the team ${team}`].filter(Boolean).join('');
  const end = until ? ` until ${timeText(until)}` : '';
  return sentence(`${actor} has frozen changes${scope}${end}${reason ? `: ${reason}` : ''}`);
}

export function frozen(freeze: Pause): Refusal {
  return new Refusal('frozen', describeFreeze(freeze), { remedy: { kind: 'override-freeze', params: {} } });
}

export interface Overriding {
  actor: string;
  reason: string;
}

/** Saved with the change that it let through. */
export function withOverrideNoted(
  record: DeploymentRecord,
  override: Overriding | undefined,
  at: string,
  operationId?: string,
): DeploymentRecord {
  if (!override) return record;
  const message = `${override.actor} overrode the freeze.`;
  return withEvent(record, {
    type: 'freeze.overridden',
    at,
    message,
    operationId,
    trigger: 'api',
    ...override,
  });
}
