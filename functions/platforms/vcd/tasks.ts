// Every change in vCD is a task. A task carries no marker, so ours is known by being new, and by whose it is.
import { problem } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import { type Progress, TryLater } from '../../lifecycle/ports/adapter.ts';
import type { VcdApi } from './api.ts';
import { idBehind, pathOf } from './ids.ts';
import { purposeOf } from './task-names.ts';
import { all, attribute, type Element, one } from './xml.ts';

/** The handle of a call whose task is over, or was never needed. */
export const FINISHED = 'finished';

const finalStatuses = ['success', 'error', 'aborted', 'canceled'];
const UNRESOLVED = '0';
const NEWEST_TASKS_SEARCHED = 25;

const isUnfinished = (task: Element) => !finalStatuses.includes(attribute(task, 'status') ?? '');

/** An entity also lists tasks that ended long ago. */
export function unfinishedTaskOn(entity: Element | undefined): Element | undefined {
  return [...all(entity, 'Tasks/Task'), ...all(entity, 'Children/Vm/Tasks/Task')].find(isUnfinished);
}

/** The task in an answer, which is either the task itself or a new entity that lists it. */
export function handleOf(answer: Element | undefined): string {
  const task = answer?.localName === 'Task' ? answer : all(answer, 'Tasks/Task').at(-1);
  return task ? idBehind('task', task) : FINISHED;
}

/** Asking first spares a refusal, and tells whose task is in the way. */
export function checkNotBusy(entity: Element): void {
  const task = unfinishedTaskOn(entity);
  if (task) {
    const [what, who, owner] = [
      purposeOf(task),
      attribute(one(task, 'User'), 'name'),
      attribute(one(task, 'Owner'), 'name'),
    ];
    throw new TryLater(
      'busy',
      `Task ${idBehind('task', task)} (${what} on ${owner ?? 'the vApp'}, by ${who ?? 'someone'}) is ${attribute(task, 'status') ?? ''}.`,
    );
  }
  if (entity.localName === 'VApp' && attribute(entity, 'status') === UNRESOLVED)
    throw new TryLater('busy', 'The vApp is not ready yet.');
}

/** Only `success` is success. An unknown status means keep watching. */
export function progressOf(endpoint: string, task: Element): Progress {
  const status = attribute(task, 'status') ?? '';
  const about = { requestId: attribute(task, 'id'), platformStatus: status };
  const name = `Task ${about.requestId ?? ''} (${purposeOf(task)})`;
  if (status === 'success') return { state: 'succeeded', ...about };
  if (isUnfinished(task)) return { state: status === 'preRunning' ? 'awaiting-person' : 'running', ...about };

  const why = sentence(
    attribute(one(task, 'Error'), 'message')?.slice(0, 2000) ?? 'The platform gave no reason',
  );
  if (status === 'error')
    return {
      state: 'failed',
      error: problem('platform-failed', `${name} failed on ${endpoint}: ${why}`),
      ...about,
    };
  // An approver who declines aborts the task, and nobody has then asked to cancel it.
  const wasCancelled = status === 'canceled' || attribute(task, 'cancelRequested') === 'true';
  const error = wasCancelled
    ? problem('cancelled', `${name} was cancelled on ${endpoint}.`)
    : problem('approval-rejected', `${name} was aborted on ${endpoint}: ${why}`);
  return { state: 'failed', error, ...about };
}

/** An entity drops its old tasks and a query lags, so both are asked. */
export async function recentTaskIds(
  api: VcdApi,
  entityId: string,
  entity: Element | undefined,
): Promise<string[]> {
  const queried = await api.query(
    'task',
    { object: api.hrefOf(entityId) },
    { newest: NEWEST_TASKS_SEARCHED },
  );
  return [...new Set([...all(entity, 'Tasks/Task'), ...queried].map((task) => idBehind('task', task)))];
}

/** The tasks on an entity that are not among those `known`, and that our account started. */
export async function ourNewTasks(api: VcdApi, entityId: string, known: string[]): Promise<Element[]> {
  const ids = (await recentTaskIds(api, entityId, await api.get(pathOf(entityId)))).filter(
    (id) => !known.includes(id),
  );
  const tasks = await Promise.all(ids.map((id) => api.get(pathOf(id))));
  const user = ids.length > 0 ? await api.userName() : '';
  return tasks.filter(
    (task): task is Element => attribute(one(task, 'User'), 'name')?.toLowerCase() === user.toLowerCase(),
  );
}
