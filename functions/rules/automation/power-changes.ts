// Who changed each machine's power. It is recorded when the change is seen, while the cause can still be told.
import type { PowerChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Machine, Observation } from '../../../model/observation.ts';
import type { Call } from '../../../model/records/call.ts';
import type { OperationHeader } from '../../../model/records/operation.ts';
import { isOpen } from '../operations/calls.ts';
import { creationKey, powerKey, resizeKey, wholeKey } from '../goals/change.ts';
import { revised } from '../revise.ts';
import { addSeconds, hasCome, isBefore, latestOf, MINUTE } from '../time.ts';

type Cause = Omit<PowerChange, 'to' | 'at'>;

/** A call that an operation left behind can show its effect this long after it ended. */
const LATE_EFFECT_SECONDS = 5 * MINUTE;

/** The keys of the changes that can leave a machine with the power that it has, if only on their way. */
function keysThatExplain({ platformId, name, power, disks }: Machine): string[] {
  return [
    `power ${power} ${platformId}`,
    ...(power === 'off' ? [`stop ${platformId}`] : []),
    ...['reboot', 'reset', 'revert', 'run', 'delete'].map((verb) => `${verb} ${platformId}`),
    creationKey(name),
    resizeKey(name),
    ...disks.map((disk) => `grow ${disk.platformId}`),
    // These are changes to the whole deployment.
    ...['create', 'delete', 'run', 'update-inputs'],
  ];
}

/** By platform id. A restart shows as no change of power, so it counts from the end of the call that made it. */
export function lastStarts({ observed, work }: DeploymentRecord): Map<string, string> {
  const ended = new Map(
    work.calls
      .filter(({ state }) => state === 'succeeded')
      .flatMap(({ covers, changedAt }) => covers.map((key) => [key, changedAt])),
  );
  return new Map(
    (observed.latest?.machines ?? []).flatMap(({ platformId, name }) => {
      const seen = observed.powerChanges?.[platformId];
      const keys = [resizeKey(name), ...['reboot', 'reset', 'revert'].map((verb) => `${verb} ${platformId}`)];
      const restarts = [observed.startedAt?.[platformId], ...keys.map((key) => ended.get(key))];
      return seen?.to === 'on' ? [[platformId, latestOf(seen.at, ...restarts)]] : [];
    }),
  );
}

/** A revival ends without reading back if its lease runs out again meanwhile. */
export function startIsStillToShow({ observed }: DeploymentRecord, { state, covers }: Call): boolean {
  const notOn = observed.latest?.machines.filter(({ power }) => power !== 'on') ?? [];
  const keys = covers.map(wholeKey);
  return state === 'succeeded' && notOn.some((machine) => keys.includes(powerKey('on', machine)));
}

export function causeOf(
  { desired }: DeploymentRecord,
  { id, action, actor, trigger }: OperationHeader,
): Cause {
  return {
    cause: trigger,
    actor,
    action,
    operationId: id,
    ...(trigger === 'schedule' && { schedule: desired.schedule?.name }),
  };
}

/** For a record that has the new observation, and still the time of the one before. */
export function notePowerChanges(
  record: DeploymentRecord,
  before: Observation | undefined,
  at: string,
): DeploymentRecord {
  const earlier = new Map(before?.machines.map((machine) => [machine.platformId, machine]));
  const changes = (record.observed.latest?.machines ?? []).flatMap((machine) => {
    const { platformId, power } = machine;
    const [was, known] = [earlier.get(platformId), record.observed.powerChanges?.[platformId]];
    const from = known?.to ?? was?.power ?? 'unknown';
    const isUnchanged = power === 'unknown' || power === from;
    const change = isUnchanged
      ? known
      : {
          to: power,
          at,
          ...(ownCause(record, machine) ?? otherCause(machine, from === 'unknown' ? undefined : before, at)),
        };
    return change ? [[platformId, change] as const] : [];
  });
  return revised(record, { observed: { powerChanges: Object.fromEntries(changes) } });
}

function ownCause(record: DeploymentRecord, machine: Machine): Cause | undefined {
  const { work, observed, automation } = record;
  const [holder] = work.queue;
  const keys = keysThatExplain(machine);
  const accountsForIt = (key: string) => keys.includes(wholeKey(key));
  const mayShowNow = (call: Call) =>
    (call.state !== 'failed' || call.handle !== undefined) &&
    (isOpen(call) || !observed.at || isBefore(observed.at, addSeconds(call.changedAt, LATE_EFFECT_SECONDS)));

  const call = work.calls.findLast((each) => mayShowNow(each) && each.covers.some(accountsForIt));
  // A call whose answer was lost is forgotten when it cannot be found, and may have had its effect all the same.
  if (!call && holder && work.run?.lostChanges?.some(accountsForIt)) return causeOf(record, holder);
  if (!call) return automation.unseenChanges?.some(accountsForIt) ? automation.lastPowerCause : undefined;

  const { operationId } = call.batchedOperations?.find(({ covers }) => covers.some(accountsForIt)) ?? call;
  const operation = work.queue.find(({ id }) => id === operationId);
  return operation ? causeOf(record, operation) : automation.lastPowerCause;
}

/** `before` is the last observation, if the machine's power was known by then. */
function otherCause(
  { power }: Machine,
  before: Observation | undefined,
  at: string,
): Cause & { at?: string } {
  if (!before) return { cause: 'found' };
  const { platformExpiresAt } = before;
  const hasLapsed = power !== 'on' && platformExpiresAt !== undefined && hasCome(platformExpiresAt, at);
  return hasLapsed ? { cause: 'platform-lease', at: platformExpiresAt } : { cause: 'outside' };
}
