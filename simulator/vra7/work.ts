// The life of a request: approval, the work, and approval again.
import type { Ending, Request } from './records.ts';
import type { Vra } from './state.ts';

export interface Work {
  /** What the journal calls it. */
  kind: string;
  /** How many machines it works on. */
  units?: number;
  /** Why it is bound to fail, which shows only once it has been accepted. */
  obstacle?: string;
  begin?(request: Request): void;
  /** Runs when its time is up, however it ends. */
  wrapUp?(): void;
  finish(request: Request): void;
  /** Leaves what a failure leaves, and may say that the request ends otherwise, or not at all. */
  fail?(request: Request): Ending | 'stays-open' | undefined;
  /** For a rejection that comes after the work. */
  undo?(): void;
}

type Draft = Pick<Request, 'user' | 'group' | 'description' | 'reasons' | 'data' | 'about'>;

export function openRequest(vra: Vra, draft: Draft): Request {
  const { world, requests } = vra;
  const request: Request = {
    ...draft,
    id: world.uuid(),
    number: requests.size + 1,
    state: 'IN_PROGRESS',
    createdAt: world.now,
  };
  requests.set(request.id, request);
  return request;
}

/** Nothing is ever taken for a repeat: each submission is a new request. */
export function submit(vra: Vra, draft: Draft, work: Work): Request {
  const request = openRequest(vra, draft);

  function onceApproved(when: 'PRE' | 'POST', goOn: () => void): void {
    const policy = when === 'PRE' ? vra.switches.approvalsBefore : vra.switches.approvalsAfter;
    function reject(): void {
      if (when === 'POST') work.undo?.();
      vra.end(request, `${when}_REJECTED`, 'The approver rejected the request.');
    }
    function decide(isApproved: boolean): void {
      Object.assign(request, { decide: undefined, state: 'IN_PROGRESS' });
      (isApproved ? goOn : reject)();
    }
    const needsApproval = policy.some((end) => work.kind.toLowerCase().endsWith(end.toLowerCase()));
    if (needsApproval) Object.assign(request, { decide, state: `PENDING_${when}_APPROVAL` });
    else goOn();
  }

  onceApproved('PRE', () =>
    carryOut(vra, request, work, () => onceApproved('POST', () => vra.end(request, 'SUCCESSFUL'))),
  );
  return request;
}

function carryOut(vra: Vra, request: Request, work: Work, onSuccess: () => void): void {
  const task = vra.world.beginTask('vra7', work.kind, work.units);
  work.begin?.(request);
  vra.world.after(task.ms, () => {
    task.end();
    work.wrapUp?.();
    const { about } = request;
    const failure = task.fault?.do === 'fail' ? task.fault.message : work.obstacle;
    if ('resource' in about && !vra.resources.has(about.resource.id)) {
      vra.end(request, 'PROVIDER_FAILED', `${about.resource.name} no longer exists.`);
    } else if (failure !== undefined) {
      const ending = work.fail?.(request) ?? 'PROVIDER_FAILED';
      if (ending !== 'stays-open') vra.end(request, ending, failure);
    } else {
      if (task.fault?.do !== 'no-effect') work.finish(request);
      onSuccess();
    }
  });
}
