// The life of a request: pending, perhaps an approval, in progress, COMPLETION, and an end.
import type { Task } from '../world.ts';
import { refuse } from './protocol.ts';
import type { Deployment, Failure, Json, VraRequest } from './records.ts';
import type { Vra } from './state.ts';

export const TIMED_OUT = 'The request timed out.';

export interface Work {
  name: string;
  actionId?: string;
  requestedBy: string;
  inputs?: Json;
  resourceIds?: string[];
  /** Set where the deployment's own status follows the request. */
  phase?: 'CREATE' | 'UPDATE' | 'DELETE';
  perform: () => Failure;
  /** How long it takes, if not the usual. */
  ms?: number;
}

/** For a change that cannot fail. */
export function doing<Given extends unknown[]>(
  change: (...given: Given) => unknown,
): (...given: Given) => Failure {
  return (...given) => {
    change(...given);
    return undefined;
  };
}

export function isBusy({ requests }: Deployment): boolean {
  return requests.some(({ completedAt }) => completedAt === undefined);
}

export function refuseIfBusy(deployment: Deployment): void {
  if (isBusy(deployment)) refuse(409, 'Another request is already in progress on this deployment.');
}

export function startRequest(vra: Vra, deployment: Deployment, work: Work): VraRequest {
  const { world } = vra;
  const { name, actionId, requestedBy, inputs = {}, resourceIds = [], phase } = work;
  const kind = actionId ?? name;
  let task: Task | undefined;

  const request: VraRequest = {
    id: world.uuid(),
    name,
    actionId,
    deploymentId: deployment.id,
    resourceIds,
    inputs,
    requestedBy,
    status: 'PENDING',
    events: [],
    createdAt: world.now,
    updatedAt: world.now,
    abort: () => finish('ABORTED'),
  };

  function moveTo(status: string, details?: string): void {
    if (request.completedAt !== undefined) return;
    Object.assign(request, { status, details, updatedAt: world.now, decide: undefined });
    request.events.push({ id: world.uuid(), name: `REQUEST_${status}`, details, at: world.now });
  }

  function finish(status: string, details?: string): void {
    if (request.completedAt !== undefined) return;
    moveTo(status, details);
    request.completedAt = world.now;
    task?.end();
    deployment.updatedAt = world.now;
    if (phase) deployment.status = `${phase}_${status === 'SUCCESSFUL' ? status : 'FAILED'}`;
  }

  function run(): void {
    task = world.beginTask('vra8', kind);
    const { fault } = task;
    const ms = work.ms ?? task.ms;
    const { serverTimeoutMs } = vra.switches;
    if ((phase === 'CREATE' || phase === 'DELETE') && ms > serverTimeoutMs)
      world.after(serverTimeoutMs, () => finish('FAILED', TIMED_OUT));
    world.after(ms * 0.1, () => moveTo(vra.switches.runningStatus));
    world.after(ms * 0.8, () => moveTo('COMPLETION'));
    world.after(ms, () => {
      if (request.completedAt !== undefined) return;
      const failure =
        fault?.do === 'fail' ? fault.message : fault?.do === 'no-effect' ? undefined : work.perform();
      if (!failure && (phase === 'CREATE' || phase === 'UPDATE')) {
        request.outputs = { machines: vra.machinesOf(deployment).map((machine) => machine.name) };
      }
      finish(failure ? 'FAILED' : 'SUCCESSFUL', failure);
    });
  }

  vra.requests.set(request.id, request);
  deployment.requests.push(request);
  if (phase) deployment.status = `${phase}_INPROGRESS`;
  if (vra.switches.approvals.some((ending) => kind.endsWith(ending))) {
    moveTo('APPROVAL_PENDING');
    request.decide = (approved) => {
      moveTo('INITIALIZATION');
      if (approved) run();
      else finish('APPROVAL_REJECTED', 'The approver declined the request.');
    };
  } else {
    run();
  }
  return request;
}
