// The life of an IaaS task, which a caller follows through its request tracker.
import type { Context } from 'hono';
import { refuse, type Routes } from '../protocol.ts';
import type { Failure, Json, Machine, Tracker } from '../records.ts';
import type { Vra } from '../state.ts';
import { TIMED_OUT } from '../work.ts';
import { iaasPage } from './protocol.ts';

export interface IaasWork {
  /** As in the journal, without its `iaas:`. */
  kind: string;
  /** What it works on. Tasks on different subjects run side by side. */
  subject: { id: string; deploymentId?: string };
  /** Paths under `/iaas/api`, which the tracker shows only once it has finished. */
  resources?: string[];
  perform: () => Failure;
  /** Called if the change was not made, whatever the tracker says. */
  abandon?: (reported: Tracker['status']) => void;
}

function addTracker(vra: Vra, fields: Omit<Tracker, 'id'>): Tracker {
  const tracker = { id: vra.world.uuid(), ...fields };
  vra.trackers.set(tracker.id, tracker);
  return tracker;
}

function trackerView(tracker: Tracker): Json {
  const progress = tracker.status === 'INPROGRESS' ? 0 : 100;
  return { ...tracker, progress, selfLink: `/iaas/api/request-tracker/${tracker.id}` };
}

/** Answers with the tracker as the caller first sees it. */
export function startTask(vra: Vra, work: IaasWork): Json {
  const { world, waitingTasks } = vra;
  const { kind, subject, resources = [] } = work;
  const tracker = addTracker(vra, { name: kind, status: 'INPROGRESS', deploymentId: subject.deploymentId });
  const accepted = trackerView(tracker);

  function finish(failure: Failure, performed = false): void {
    tracker.status = failure ? 'FAILED' : 'FINISHED';
    if (failure) tracker.message = failure;
    else tracker.resources = resources.map((path) => `/iaas/api/${path}`);
    if (failure || !performed) work.abandon?.(tracker.status);
  }

  function run(): void {
    const task = world.beginTask('vra8', `iaas:${kind}`);
    const limitMs = /^(create|delete)-/.test(kind) ? vra.switches.serverTimeoutMs : Infinity;
    world.after(Math.min(task.ms, limitMs), () => {
      if (task.ms > limitMs) finish(TIMED_OUT);
      else if (task.fault?.do === 'fail') finish(task.fault.message);
      else if (task.fault?.do === 'no-effect') finish(undefined);
      else finish(work.perform(), true);
      task.end();
      const next = waitingTasks.get(subject.id)?.shift();
      if (next) next();
      else waitingTasks.delete(subject.id);
    });
  }

  const waiting = waitingTasks.get(subject.id);
  if (!waiting) {
    waitingTasks.set(subject.id, []);
    run();
  } else if (vra.switches.iaasSecondTask === 'waits') {
    waiting.push(run);
  } else {
    finish('Another operation is in progress on this resource.');
  }
  return accepted;
}

/** A tracker behind which no work is done. It fails if there is a message. */
export function idleTracker(vra: Vra, name: string, message?: string): Json {
  const tracker = addTracker(vra, { name, status: 'INPROGRESS' });
  const accepted = trackerView(tracker);
  Object.assign(tracker, { status: message ? 'FAILED' : 'FINISHED', message });
  return accepted;
}

export function answerToDeletingNothing(vra: Vra, c: Context, what: string): Response {
  const { missingMachineDelete } = vra.switches;
  if (missingMachineDelete === 404) refuse(404, `${what} not found.`);
  return missingMachineDelete === 204
    ? c.body(null, 204)
    : c.json(idleTracker(vra, 'delete', `${what} not found.`), 202);
}

export function addTrackerRoutes(app: Routes, vra: Vra): void {
  const base = '/iaas/api/request-tracker';
  app.get(base, (c) => c.json(iaasPage(vra, c, [...vra.trackers.values()].map(trackerView))));

  app.get(`${base}/:id`, (c) =>
    c.json(trackerView(vra.trackers.get(c.req.param('id')) ?? refuse(404, 'Request tracker not found.'))),
  );

  // Only the record goes. The work carries on.
  app.delete(`${base}/:id`, (c) => {
    vra.trackers.delete(c.req.param('id'));
    return c.body(null, 204);
  });
}

/** A task that needs its machine to be there, and complete, when its turn comes. */
export function startMachineTask(vra: Vra, machine: Machine, kind: string, perform: () => Failure): Json {
  return startTask(vra, {
    kind,
    subject: machine,
    resources: [`machines/${machine.id}`],
    perform() {
      if (!vra.machines.has(machine.id)) return 'Machine not found.';
      return machine.provisioningStatus === 'PROVISIONING' ? 'The machine is not provisioned.' : perform();
    },
  });
}
