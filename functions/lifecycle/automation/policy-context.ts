import { leasePolicyOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { secondsIn } from '../../../model/duration.ts';
import type {
  EarlyStartsRecord,
  HeartbeatRecord,
  ScheduleRecord,
} from '../../../model/records/automation.ts';
import { manifestOf } from '../../platforms/manifests.ts';
import type { PolicyContext } from '../../rules/automation/scheduled-task.ts';
import { covers } from '../../rules/automation/pauses.ts';
import { leadFor } from '../../rules/schedules/early-starts.ts';
import { beatBy } from './heartbeat.ts';
import { listPauses } from './pauses.ts';
import type { Services } from '../services.ts';

export type ReadPolicyContext = (record: DeploymentRecord) => Promise<PolicyContext>;

/** For one request or one tick. It reads the pauses and each schedule once, however many deployments ask. */
export function policyContextReader(services: Services): ReadPolicyContext {
  const { store, clock, config } = services;
  const schedules = new Map<string, Promise<ScheduleRecord | undefined>>();
  let pauses: ReturnType<typeof listPauses> | undefined;
  let earlyStarts: Promise<EarlyStartsRecord | undefined> | undefined;
  let heartbeat: Promise<HeartbeatRecord | undefined> | undefined;

  return async (record) => {
    const name = record.desired.schedule?.name;
    if (name && !schedules.has(name)) schedules.set(name, store.schedules.get(name));
    const [all, schedule, lastBeat] = await Promise.all([
      (pauses ??= listPauses(services)),
      name ? schedules.get(name) : undefined,
      // Only an expired lease asks whether there was an outage.
      record.desired.lease?.expiry && (heartbeat ??= store.heartbeat.get('all')),
    ]);
    const plan = schedule?.startEarly ? await (earlyStarts ??= store.earlyStarts.get('all')) : undefined;
    const { tickedAt: now, resumedAt } = beatBy(clock, lastBeat);
    return {
      now,
      resumedAt,
      policy: leasePolicyOf(config, record.team),
      refreshEverySeconds: secondsIn(config.refreshEvery),
      listsFleet: manifestOf(record.platform)?.listsFleet,
      pauses: all.filter((pause) => covers(pause, record)),
      schedule,
      leadSeconds: plan && name ? leadFor(plan.leads, name, record.endpoint)?.seconds : undefined,
    };
  };
}
