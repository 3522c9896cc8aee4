// After-destroy hooks follow what has gone, however it went. Each machine's end is reported once, and so is the deployment's.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { HookCall, KnownMachine } from '../../../model/records/hooks.ts';
import type { ConfiguredHook } from '../../../model/hooks.ts';
import type { OperationHeader, Outcome } from '../../../model/records/operation.ts';
import type { ScheduledTask } from '../automation/scheduled-task.ts';
import { digest } from '../digest.ts';
import { creationKey } from '../goals/change.ts';
import { sameName } from '../goals/context.ts';
import { itemsById } from '../inventory/inventory.ts';
import { isOpen } from '../operations/calls.ts';
import { addSeconds, backOffSeconds, HOUR, latestOf } from '../time.ts';
import { hooksOf, withHooks, withoutOperation } from './calls.ts';
import { knownFacts, subjectOf } from './subject.ts';
import { setsMachines } from './selection.ts';

const LONGEST_BACK_OFF = 4 * HOUR;
/** Longer than one attempt at a hook can take. */
const IN_FLIGHT_SECONDS = 30;

/** Notes which hooks are owed a report, and which machines there are to report on. */
export function watched(record: DeploymentRecord, selecting: ConfiguredHook[]): DeploymentRecord {
  const owedNow = selecting.filter(({ on }) => on.includes('after-destroy')).map(({ key }) => key);
  if (record.gone || (!record.hooks && owedNow.length === 0)) return record;
  const [{ owed, machines: known, isEndOwed }, items] = [hooksOf(record), itemsById(record)];
  const { exists = false, machines: seen = [] } = record.observed.latest ?? {};
  const isOurs = (id = '') => !items.get(id)?.notOwnedReason && !items.get(id)?.stranger;

  const isThere = (machine: KnownMachine) => seen.some(({ platformId }) => platformId === machine.platformId);

  const machines: KnownMachine[] = known.filter(({ platformId }) => isOurs(platformId));
  const ids = new Set(machines.map(({ platformId }) => platformId));
  for (const { name, platformId } of seen.filter(
    (machine) => isOurs(machine.platformId) && !ids.has(machine.platformId),
  )) {
    // Hooks go by names, so a machine takes over what they gave to one that it replaces.
    const earlier = machines.findIndex((other) => sameName(other.name, name) && !isThere(other));
    machines[earlier < 0 ? machines.length : earlier] = { ...machines[earlier], name, platformId };
  }
  return withHooks(record, {
    owed: [...new Set([...owed, ...owedNow])],
    machines,
    isEndOwed: isEndOwed || exists,
  });
}

/** The end of a machine is reported before another takes its name, or the report would give back the new one's address. */
export function makingWayFor(record: DeploymentRecord, names: string[]): DeploymentRecord {
  const machines = hooksOf(record).machines.filter(
    (known) => known.platformId && names.some((name) => sameName(known.name, name)),
  );
  return machines.length > 0 ? reported(record, { machines, whole: false }) : record;
}

/** Saved with a before hook's call, since from then on the hook may have given these machines something. */
export function announced(record: DeploymentRecord, names: string[]): DeploymentRecord {
  const { machines } = hooksOf(record);
  const added = names.filter((name) => !machines.some((known) => sameName(known.name, name)));
  return withHooks(record, { machines: [...machines, ...added.map((name) => ({ name }))], isEndOwed: true });
}

interface Departure {
  machines: KnownMachine[];
  whole: boolean;
}

/** What is not there by the last observation. While a call may yet make something, nothing unmade counts as gone. */
export function departureOf(record: DeploymentRecord, isDestroyed = false): Departure | undefined {
  const { machines: known, isEndOwed } = hooksOf(record);
  const { observed, work } = record;
  const present = observed.latest?.machines ?? [];
  const ids = new Set(present.map(({ platformId }) => platformId));
  const mayYetAppear = !isDestroyed && (work.calls.some(isOpen) || work.lostCreates.length > 0);
  const isBeingReplaced = (name: string) =>
    work.calls.some((call) => isOpen(call) && call.covers.includes(creationKey(name)));
  const hasGone = ({ name, platformId }: KnownMachine) =>
    platformId
      ? !ids.has(platformId) && !isBeingReplaced(name)
      : !mayYetAppear && !present.some((machine) => sameName(machine.name, name));

  const whole = isEndOwed && (isDestroyed || (!observed.latest?.exists && !mayYetAppear));
  const machines = isDestroyed ? known : known.filter(hasGone);
  return whole || machines.length > 0 ? { machines, whole } : undefined;
}

/** Turns a departure into a saved call for each hook that is owed one, in the write that forgets those machines. */
export function reported(record: DeploymentRecord, departure: Departure | undefined): DeploymentRecord {
  if (!departure) return record;
  const { owed, machines, isEndOwed, reports, calls, quietUntil } = hooksOf(record);
  const departed = subjectOf(
    record,
    departure.machines.map((machine) => knownFacts(record, machine)),
    departure.whole,
  );
  const added = owed.map((hook): HookCall => ({
    id: digest(record.id, hook, 'after-destroy', reports),
    hook,
    point: 'after-destroy',
    departed,
    state: 'due',
    attempts: 0,
    retryAt: quietUntil,
  }));
  return withHooks(record, {
    machines: machines.filter((machine) => !departure.machines.includes(machine)),
    isEndOwed: isEndOwed && !departure.whole,
    reports: reports + 1,
    // What was owed about a deployment that has gone would now be untrue.
    calls: [...calls.filter((call) => !departure.whole || call.departed), ...added],
  });
}

/** A name can pass on before its last holder's end has been reported. The new holder makes those calls first. */
export function inheritingCalls(record: DeploymentRecord, holder: DeploymentRecord): DeploymentRecord {
  const last = holder.gone ? holder : reported(holder, departureOf(holder, true));
  const calls = hooksOf(last).calls.filter(({ departed }) => departed);
  return calls.length > 0 ? withHooks(record, { calls }) : record;
}

export function isBeingReportedGone({ work, observed }: DeploymentRecord): boolean {
  return work.queue[0]?.action === 'run-hooks' && !observed.latest?.exists;
}

/** What no operation of its own has reported: a deletion outside Tenure, or what a failed operation left. */
export function hookTasks(record: DeploymentRecord): ScheduledTask[] {
  const { hooks, gone, work, createdAt } = record;
  if (!hooks || work.queue.some(({ trigger }) => trigger !== 'hook')) return [];
  const hasNews = !gone && hooks.owed.length > 0 && departureOf(record) !== undefined;
  if (!hasNews && !hooks.calls.some(({ departed }) => departed)) return [];
  const [at, reason] = [
    latestOf(createdAt, hooks.quietUntil, hooks.setback?.retryAt),
    'Hooks still have to be told about machines that were deleted.',
  ];
  return [{ kind: 'operation', trigger: 'hook', key: 'hooks', at, request: { action: 'run-hooks' }, reason }];
}

/** What the end of an operation means for hooks. */
export function afterOperation(
  record: DeploymentRecord,
  operation: OperationHeader,
  outcome: Outcome,
): DeploymentRecord {
  if (!record.hooks) return record;
  const [{ id, action }, { endedAt, error }] = [operation, outcome];
  const hasFailed =
    record.hooks.calls.some((call) => call.operationId === id && call.departed && call.state === 'failed') ||
    (action === 'run-hooks' && error !== undefined && error.code !== 'superseded');
  const wasAsking = record.hooks.calls.some(
    (call) => call.operationId === id && setsMachines(call.point) && call.since && call.state === 'due',
  );
  const left = withoutOperation(record, operation, outcome);
  const next = wasAsking ? withHooks(left, { quietUntil: addSeconds(endedAt, IN_FLIGHT_SECONDS) }) : left;
  const failures = (record.hooks.setback?.failures ?? 0) + 1;
  if (hasFailed)
    return withHooks(next, {
      setback: { failures, retryAt: addSeconds(endedAt, backOffSeconds(failures, LONGEST_BACK_OFF)) },
    });
  const isCaughtUp = !hooksOf(next).calls.some(({ departed }) => departed);
  return isCaughtUp ? withHooks(next, { setback: undefined }) : next;
}
