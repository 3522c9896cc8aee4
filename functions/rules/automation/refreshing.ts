import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import { isOpen } from '../operations/calls.ts';
import { latestOf } from '../time.ts';
import type { PolicyContext, ScheduledTask } from './scheduled-task.ts';

/** Within one interval of the last look, at a point in it that depends on the id, so that a fleet is spread out. */
export function refreshTasks(
  record: DeploymentRecord,
  { refreshEverySeconds }: PolicyContext,
): ScheduledTask[] {
  const { id, createdAt, observed, automation, work } = record;
  const latest =
    Date.parse(latestOf(observed.at ?? automation.refreshAskedAt ?? createdAt, automation.refreshAskedAt)) +
    refreshEverySeconds * 1000;
  const spacing = refreshEverySeconds * 500;
  const at = new Date(latest - ((latest - parseInt(id.slice(0, 8), 16)) % spacing)).toISOString();

  // Only an operation follows a call to its end.
  if (
    !work.calls.some((call) => isOpen(call) && call.state !== 'unknown') ||
    record.work.queue.some(({ scheduledTask }) => scheduledTask !== 'refresh')
  )
    return [{ kind: 'refresh', at, reason: 'It is read again.' }];
  const reason = 'An earlier operation left a call running.';
  return [
    { kind: 'operation', trigger: 'schedule', key: 'refresh', at, request: { action: 'refresh' }, reason },
  ];
}
