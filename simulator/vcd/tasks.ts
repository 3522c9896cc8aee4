// Tasks as clients see them.
import { among } from './access.ts';
import type { Entity, VcdTask } from './entities.ts';
import { identityOf, link, pointerTo, timestamp } from './links.ts';
import { answer, errorView, type Call, type Routes } from './protocol.ts';
import { badRequest } from './refusal.ts';
import { org } from './seed.ts';
import { refuseUnlessReady, startTask, type Work } from './work.ts';
import { element, fields, type Xml } from './xml.ts';

const TASK_LIFE_MS = 90 * 86_400_000;

export function addTaskRoutes(app: Routes): void {
  function taskAt(c: Call): VcdTask {
    const { tasks, world } = c.var.vcd;
    const task = tasks.get(c.req.param('id') ?? '');
    return among(c, task && world.now < task.startedAt + TASK_LIFE_MS ? [task] : []);
  }

  app.get('/api/task/:id', (c) => answer(c, taskView(taskAt(c))));
  app.post('/api/task/:id/action/cancel', (c) => {
    const task = taskAt(c);
    if (task.endedAt !== undefined) badRequest('The task has already ended.');
    task.cancel();
    return c.body(null, 204);
  });
}

export function accepted(c: Call, owner: Entity, work: Work): Response {
  return answer(c, taskView(startTask(c.var.vcd, c.var.user, owner, work)), 202);
}

/** The usual change: one task of one step. `plan` refuses what can be refused at once, and gives the step. */
export function change(c: Call, owner: Entity, operation: string, plan: () => () => void): Response {
  refuseUnlessReady(c.var.vcd, owner);
  return accepted(c, owner, { operation, steps: [plan()] });
}

function taskView(task: VcdTask): Xml {
  const { status, operation, owner, cancelRequested, startedAt, endedAt, error } = task;
  return element(
    'Task',
    {
      ...identityOf(task),
      status,
      operation: `${endedAt === undefined ? 'Working' : 'Worked'} on ${owner.name}(${owner.uuid})`,
      operationName: operation,
      startTime: timestamp(startedAt),
      endTime: timestamp(endedAt),
      expiryTime: timestamp(startedAt + TASK_LIFE_MS),
      cancelRequested,
    },
    endedAt === undefined && link('task:cancel', task, '/action/cancel'),
    element('Owner', pointerTo(owner)),
    error && errorView(error),
    element('User', pointerTo(task.user)),
    element('Organization', pointerTo(org)),
    fields({ Progress: status === 'success' ? 100 : undefined }),
  );
}

/** What is unfinished, the latest task however it ended, and every old failure. */
export function tasksView({ tasks }: Entity): Xml | false {
  const shown = tasks.filter((task) => task.status !== 'success' || task === tasks.at(-1));
  return shown.length > 0 && element('Tasks', {}, shown.map(taskView));
}
