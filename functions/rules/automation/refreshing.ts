import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { isOpen } from '../operations/calls.ts';
import { latestOf, MINUTE } from '../time.ts';
import type { PolicyContext, ScheduledTask } from './scheduled-task.ts';

/** Within one interval of the last look, at a point in it that depends on the id, so that a fleet is spread out. */
export function refreshTasks(
  record: DeploymentRecord,
  { refreshEverySeconds, listsFleet }: PolicyContext,
): ScheduledTask[] {
  const { id, createdAt, observed, automation, work } = record;
  const last = Date.parse(
    latestOf(observed.at ?? automation.refreshAskedAt ?? createdAt, automation.refreshAskedAt),
  );
  const latest = last + refreshEverySeconds * 1000;
  const spacing = refreshEverySeconds * 500;
  const own = parseInt(id.slice(0, 8), 16);
  // Where one listing serves many, the fleet is refreshed in four groups.
  const point = listsFleet ? ((own % 2) * spacing) / 2 : own;
  const usual = latest - ((latest - point) % spacing);
  // An address can come well after its machine. The pause doubles, since some machines never get one.
  const waited = observed.lacksAddressSince ? last - Date.parse(observed.lacksAddressSince) : Infinity;
  const at = new Date(Math.min(usual, last + Math.max(MINUTE * 1000, waited))).toISOString();

  // Only an operation follows a call to its end.
  if (
    !work.calls.some((call) => isOpen(call) && call.state !== 'unknown') ||
    record.work.queue.some(({ scheduledTask }) => scheduledTask !== 'refresh')
  )
    return [{ kind: 'refresh', at, reason: 'The deployment is due to be read again.' }];
  const reason = 'An earlier operation left a call running.';
  return [
    { kind: 'operation', trigger: 'schedule', key: 'refresh', at, request: { action: 'refresh' }, reason },
  ];
}
