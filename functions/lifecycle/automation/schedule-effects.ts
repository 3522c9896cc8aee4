import type { PlannedChange } from '../../../model/api.ts';
import type { ScheduleRecord } from '../../../model/records/automation.ts';
import type { Schedule } from '../../../model/schedule.ts';
import { planLine } from '../../rules/plan/lines.ts';
import { deploymentView } from '../../rules/status/views.ts';
import { hasCome } from '../../rules/time.ts';
import type { Services } from '../services.ts';
import { policyContextReader } from './policy-context.ts';
import { fromUsers } from './schedule-users.ts';

/** The starts and stops that are due as soon as the edit is saved, by the agenda that the tick will go by. */
export function changesAtOnce(
  services: Services,
  current: ScheduleRecord,
  edited: Schedule,
): Promise<PlannedChange[]> {
  const policyContextOf = policyContextReader(services);
  const schedule = { ...current, startEarly: undefined, ...edited };
  return fromUsers(services, current.name, async (record) => {
    const context = { ...(await policyContextOf(record)), schedule };
    const { next } = deploymentView(record, [], context);
    if (!next || !hasCome(next.at, context.now)) return undefined;
    if (next.action !== 'power-on' && next.action !== 'power-off') return undefined;
    const [from, to] = next.action === 'power-on' ? ['off', 'on'] : ['on', 'off'];
    return planLine(record.name, 'power', from, to, { note: 'At once.' });
  });
}
