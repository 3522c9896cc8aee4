// Records as the API shows them.
import type { ActionName } from '../../../model/actions.ts';
import type { Deployment, DiskView, KeptDiskView, Operation, SnapshotView } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { formatDuration } from '../../../model/duration.ts';
import type { Disk, Machine } from '../../../model/observation.ts';
import { type Problem, problem } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { timeText } from '../../../model/wording.ts';
import { definitionOf } from '../../actions/index.ts';
import { isOpen } from '../operations/calls.ts';
import { duplicatesOf } from '../inventory/duplicates.ts';
import { itemsById } from '../inventory/inventory.ts';
import { snapshotsWithDates } from '../inventory/snapshots.ts';
import { Dependencies, type Place } from '../order/dependencies.ts';
import { concernsOf } from '../search/concerns.ts';
import { versionOf } from '../settings.ts';
import { whyNoRetry } from '../inventory/shell.ts';
import { platformIdOf, statusOf, unresolvedCalls } from './status.ts';
import { placedStrangersIn } from '../inventory/strangers.ts';
import type { PolicyContext } from '../automation/scheduled-task.ts';
import { explainTimekeeping } from '../automation/explain.ts';
import { readTimesOf } from '../automation/glimpses.ts';
import { hookFailureOf, hooksOf, nameOfHook } from '../hooks/calls.ts';
import { machineFacts } from '../inventory/last-known.ts';

function diskView({
  name,
  platformId,
  sizeGb,
  boot,
  independent,
  keep = false,
  foreign = false,
}: Disk): DiskView {
  return { name, platformId, sizeGb, boot, keep, detachable: independent, foreign };
}

function machineView(
  machine: Machine,
  { observed }: DeploymentRecord,
  items: Map<string, InventoryItem>,
  { dependsOn, delaySeconds, isGracefulOnly }: Place,
): Deployment['machines'][number] {
  const { name, platformId, component, power, cpus, memoryMb, addresses, disks } = machine;
  return {
    name,
    platformId,
    component,
    power,
    stillAllocated: machine.stillAllocated ?? false,
    lastPowerChange: observed.powerChanges?.[platformId] ?? null,
    dependsOn: [...dependsOn].map((other) => other.name),
    startDelay: delaySeconds > 0 ? formatDuration(delaySeconds) : null,
    shutdown: isGracefulOnly ? 'graceful-only' : 'graceful-then-force',
    size: machine.size,
    cpus,
    memoryMb,
    addresses,
    disks: disks.map(diskView),
    snapshots: snapshotsWithDates(machine, items),
  };
}

export function snapshotViews(record: DeploymentRecord): SnapshotView[] {
  const { name: deployment, team, endpoint, observed } = record;
  const items = itemsById(record);
  return (observed.latest?.machines ?? []).flatMap((machine) =>
    snapshotsWithDates(machine, items).map((snapshot) => ({
      deployment,
      machine: machine.name,
      ...snapshot,
      team,
      endpoint,
    })),
  );
}

export function keptDiskView({
  keptDisk,
  endpoint,
  placement,
  team,
  gone,
  work,
}: DeploymentRecord): KeptDiskView | undefined {
  if (!keptDisk || gone) return undefined;
  const { takenBy, fingerprint, returnedAt, machine = null, ...disk } = keptDisk;
  const whenIdle = work.pending.length > 0 ? 'awaiting-approval' : 'available';
  const status = takenBy ? 'attaching' : work.queue.some(({ deletes }) => deletes) ? 'deleting' : whenIdle;
  return { ...disk, machine, endpoint, placement, team, status };
}

export function deploymentView(
  record: DeploymentRecord,
  actions: ActionName[],
  context: PolicyContext,
): Omit<Deployment, 'undoWindow'> {
  const { name, id, endpoint, platform, placement, team, owner, createdAt, observed } = record;
  const { tags, order = [] } = record.desired;
  const dependencies = new Dependencies(order, observed.latest?.machines ?? []);
  const items = itemsById(record);
  return {
    name,
    id,
    version: versionOf(record),
    formerIds: record.formerIds ?? [],
    endpoint,
    platform,
    placement,
    platformId: platformIdOf(record) ?? null,
    team,
    owner,
    offering: record.offering ? { name: record.offering.name, version: record.offering.version } : null,
    status: statusOf(record),
    concerns: concernsOf(record),
    failure: record.work.failures?.at(-1) ?? hookFailureOf(record),
    lastMachines: observed.latest?.exists ? [] : machineFacts(record),
    hookCalls: hooksOf(record).calls.map((call) => ({
      hook: nameOfHook(call),
      point: call.point,
      failure: call.failure?.detail ?? null,
    })),
    whyNoRetry: whyNoRetry(record) ?? null,
    management: record.desired.management,
    protected: record.desired.protected,
    tags,
    createdAt,
    ...readTimesOf(record),
    stale: record.observed.stale ?? null,
    drift: record.observed.drift,
    strangers: placedStrangersIn(record).map(({ kind, name, platformId, on }) => ({
      kind,
      name,
      platformId,
      machine: on?.name ?? null,
    })),
    machines:
      observed.latest?.machines.map((machine) =>
        machineView(machine, record, items, dependencies.placeOf(machine)),
      ) ?? [],
    looseDisks: observed.latest?.looseDisks.map(diskView) ?? [],
    outputs: record.observed.outputs,
    actions,
    destructiveActions: actions.filter((action) => definitionOf(action).deletes === true),
    ...explainTimekeeping(record, context),
    queue: record.work.queue.map((operation) => operation.id),
    pending: record.work.pending.map((operation) => operation.id),
    duplicates: duplicatesOf(record),
    unresolved: unresolvedCalls(record).map(({ operationId, key, summary }) => ({
      operationId,
      call: key,
      summary,
    })),
  };
}

/** `deployment` is needed until the operation's outcome has been copied from it. */
export function operationView(operation: OperationRecord, deployment?: DeploymentRecord): Operation {
  const { id, deploymentId, team, action, trigger, actor, requestedBy, createdAt } = operation;
  const outcome = operation.outcome ?? deployment?.outbox.ended.find((ended) => ended.id === id)?.outcome;
  return {
    id,
    deployment: operation.deployment,
    deploymentId,
    team,
    action,
    trigger,
    actor,
    requestedBy,
    details: operation.details ?? null,
    reason: operation.reason ?? null,
    destructive: operation.deletes,
    retryable: false,
    retryOf: operation.retryOf ?? null,
    rolloutId: operation.rolloutId ?? null,
    retriedBy: null,
    status: outcome?.status ?? 'queued',
    done: outcome !== undefined,
    step: outcome?.stage ?? null,
    waitingFor: null,
    lapsesAt: null,
    platformStatus: null,
    overdue: false,
    cancelling: false,
    platformRequestIds: outcome?.platformRequestIds ?? [],
    createdAt,
    endedAt: outcome?.endedAt ?? null,
    error: (outcome?.error && afterResolution(outcome.error, operation)) ?? null,
    receipt: outcome?.receipt ?? null,
    warnings: outcome?.warnings ?? [],
    resolution: operation.resolution ?? null,
    ...(!outcome && deployment && progressOf(operation, deployment)),
  };
}

/** Its own error would still ask for what has been done. */
function afterResolution(error: Problem, { id, resolution }: OperationRecord): Problem {
  if (!resolution || error.code !== 'outcome-unknown') return error;
  const { actor, outcome, at } = resolution;
  return problem(
    'resolved',
    `Tenure could not tell how a request ended, and ${actor} resolved it as ${outcome} at ${timeText(at)}.`,
    { remedy: { kind: 'retry', params: { operationId: id } } },
  );
}

function progressOf(
  { id, isUnsized }: OperationRecord,
  { endpoint, team, work }: DeploymentRecord,
): Partial<Operation> {
  const {
    queue: [holder],
    run,
  } = work;
  const { lapsesAt, approvedBy, trigger } = work.pending.find((operation) => operation.id === id) ?? {};
  const who = approvedBy ? 'a second approver' : trigger === 'console' ? 'two approvers' : 'an approver';
  const why = isUnsized ? ', since its size cannot be known' : '';
  if (lapsesAt)
    return { status: 'awaiting-approval', waitingFor: `${who} of the team ${team}${why}`, lapsesAt };
  if (!holder) return {};
  if (holder.id !== id) return { waitingFor: `operation ${holder.id} (${holder.action})` };
  if (!run) return { waitingFor: `a free slot on ${endpoint}` };

  const open = work.calls.filter((call) => isOpen(call) && call.state !== 'unknown');
  const shown = open.find(({ state }) => state === 'awaiting-person') ?? open[0];
  const more = open.length > 1 ? ` (and ${open.length - 1} more)` : '';
  return {
    status: shown?.state === 'awaiting-person' ? 'awaiting-approval' : 'running',
    step: run.stage ?? null,
    waitingFor: run.obstacle?.description ?? (shown ? describeWait(shown, endpoint) + more : null),
    platformStatus: shown?.platformStatus ?? null,
    overdue: run.overdue ?? false,
    cancelling: run.cancelledAt !== undefined,
    platformRequestIds: run.platformRequestIds,
  };
}

function describeWait({ state, summary }: Call, endpoint: string): string {
  if (state === 'awaiting-person') return `a person on ${endpoint} to approve "${summary}"`;
  return state === 'unconfirmed'
    ? `${endpoint} to confirm "${summary}"`
    : `${endpoint} to finish "${summary}"`;
}
