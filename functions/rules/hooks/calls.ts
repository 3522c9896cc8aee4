// The calls to hooks that a deployment's record holds.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { HookCall, HooksRecord } from '../../../model/records/hooks.ts';
import { revised } from '../revise.ts';
import type { OperationHeader, Outcome } from '../../../model/records/operation.ts';
import type { Deployment } from '../../../model/api.ts';

export const hooksOf = ({ hooks }: DeploymentRecord): HooksRecord =>
  hooks ?? { owed: [], machines: [], isEndOwed: false, reports: 0, calls: [] };

export function withHooks(record: DeploymentRecord, changes: Partial<HooksRecord>): DeploymentRecord {
  return revised(record, { hooks: { ...hooksOf(record), ...changes } });
}

export function withHookCall(
  record: DeploymentRecord,
  { id }: HookCall,
  changes: Partial<HookCall>,
): DeploymentRecord {
  return withHooks(record, {
    calls: hooksOf(record).calls.map((call) => (call.id === id ? { ...call, ...changes } : call)),
  });
}

export function withoutHookCalls(
  record: DeploymentRecord,
  isDropped: (call: HookCall) => boolean,
): DeploymentRecord {
  return record.hooks
    ? withHooks(record, { calls: record.hooks.calls.filter((call) => !isDropped(call)) })
    : record;
}

export const nameOfHook = ({ hook }: Pick<HookCall, 'hook'>) => hook.slice(hook.indexOf('/') + 1);
export const isBeforeCall = ({ point }: HookCall) => point.startsWith('before-');

/** Has an operation go on with calls that earlier ones left. One that had failed gets its whole timeout again. */
export function takenUp(
  record: DeploymentRecord,
  operationId: string,
  isTaken: (call: HookCall) => boolean,
): DeploymentRecord {
  const afresh = { state: 'due', since: undefined, retryAt: undefined, attempts: 0 } as const;
  const calls = hooksOf(record).calls.map((call) =>
    isTaken(call) ? { ...call, operationId, ...(call.state === 'failed' && afresh) } : call,
  );
  return record.hooks ? withHooks(record, { calls }) : record;
}

/** The one that an operation is at. They are made in order, and one that has failed is passed over. */
export function nextHookCall(record: DeploymentRecord, operationId: string): HookCall | undefined {
  return hooksOf(record).calls.find((call) => call.operationId === operationId && call.state !== 'failed');
}

/** A callback counts only while its call is out. Only what has gone is still reported once its operation has ended. */
export function awaitsCallback({ state, since, operationId, departed }: HookCall): boolean {
  return (
    since !== undefined && (state === 'due' || state === 'waiting') && (operationId ?? departed) !== undefined
  );
}

/** What was asked before an operation ends with it. What is owed afterwards stays, and needs attention unless it goes on by itself. */
export function withoutOperation(
  record: DeploymentRecord,
  { id: operationId, action }: OperationHeader,
  { endedAt: at, error }: Outcome,
): DeploymentRecord {
  if (!record.hooks) return record;
  const calls = record.hooks.calls.flatMap((call): HookCall[] => {
    if (call.operationId !== operationId) return [call];
    if (isBeforeCall(call)) return [];
    if (call.departed ?? call.state === 'failed') return [{ ...call, operationId: undefined }];
    const failure = { operationId, action, at, detail: error?.detail.slice(0, 500) ?? '' };
    return [{ ...call, operationId: undefined, state: 'failed', answer: undefined, failure }];
  });
  return withHooks(record, { calls });
}

/** A hook that has not taken what it is owed, as the deployment's failure. */
export function hookFailureOf({ name, hooks }: DeploymentRecord): Deployment['failure'] {
  const failure = hooks?.calls.find((call) => call.failure && !isBeforeCall(call))?.failure;
  return failure ? { ...failure, remedy: { kind: 'run-hooks', params: { deployment: name } } } : null;
}
