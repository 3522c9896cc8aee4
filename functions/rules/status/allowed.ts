// What a deployment's state allows: its protection, its lease, and whether Tenure manages it.
import { ActionName, type Request } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import type { OperationHeader } from '../../../model/records/operation.ts';
import { definitionOf } from '../../actions/index.ts';
import type { Phase } from '../goals/change.ts';
import { statusOf, wasNeverMade } from './status.ts';
import { hookFailureOf } from '../hooks/calls.ts';
import { refusalOfRecycled } from '../leases/recycling.ts';

/** Whether protection refuses a request. For an apply or a repair, only its plan can tell. */
export function deletes(request: Request): boolean {
  const { deletes } = definitionOf(request.action);
  return typeof deletes === 'boolean' ? deletes : deletes(request);
}

function onlyObserved(name: string): Refusal {
  return new Refusal('wrong-state', `Tenure only observes ${name}, so it cannot change that deployment.`, {
    remedy: { kind: 'manage', params: { deployment: name } },
  });
}

type Asked = Pick<OperationHeader, 'action' | 'deletes' | 'scheduledTask'>;

/** What is recycled stays as it was, so that its destroy deletes what was confirmed. Adopting lifts a hold on that. */
const whileRecycled: ActionName[] = [
  'restore',
  'destroy',
  'recycle',
  'release',
  'refresh',
  'renew-lease',
  'accept-drift',
];

export function refusalOf(
  record: DeploymentRecord,
  { action, deletes, scheduledTask }: Asked,
): Refusal | undefined {
  const { name, gone } = record;
  const { touchesPlatform, mayStartMachines, endsAs } = definitionOf(action);
  if (action === 'run-hooks') return undefined;
  if (gone) {
    return endsAs === gone
      ? undefined
      : new Refusal('wrong-state', `${name} was ${gone}, so Tenure refuses this ${action}.`);
  }
  if (record.desired.recycled && !scheduledTask && !whileRecycled.includes(action))
    return refusalOfRecycled(record);
  if (action === 'extend-lease' && wasNeverMade(record))
    return new Refusal('wrong-state', `${name} was never made, so it has no lease to extend.`);
  if (record.desired.management === 'observe' && touchesPlatform) return onlyObserved(name);
  if (deletes && record.desired.protected) {
    return new Refusal(
      'protected',
      `${name} is protected, so Tenure refuses this ${action}, which ${action === 'run' ? 'may' : 'would'} delete something.`,
      {
        remedy: { kind: 'unprotect', params: { deployment: name } },
      },
    );
  }
  if (record.desired.lease?.expiry && mayStartMachines && !(action === 'provision' && wasNeverMade(record))) {
    return new Refusal('wrong-state', `${name} has expired.`, {
      remedy: { kind: 'extend-lease', params: { deployment: name, by: '7d' } },
    });
  }
  if (record.keptDisk?.takenBy)
    return new Refusal('disk-taken', `Operation ${record.keptDisk.takenBy} is attaching this disk.`);
  const isDoomed = statusOf(record) === 'destroying' && action !== 'destroy' && action !== 'refresh';
  return isDoomed ? new Refusal('wrong-state', `${name} is being destroyed.`) : undefined;
}

/** Checked at admission, and again by the write that lets the operation begin. */
export function checkAllowed(record: DeploymentRecord, asked: Asked): void {
  const refusal = refusalOf(record, asked);
  if (refusal) throw refusal;
}

/** A file's own settings can be applied to what is expired or only observed. Its machines cannot. */
export function checkMayChangePlatform(record: DeploymentRecord, goal: Phase[]): void {
  const refusal = goal.flat().length > 0 && refusalOf(record, { action: 'add-machines', deletes: false });
  if (refusal) throw refusal;
}

/** The actions that make sense in a deployment's present state, whatever its platform can do. */
export function possibleActions(record: DeploymentRecord): ActionName[] {
  if (record.gone) return hookFailureOf(record) ? ['run-hooks'] : [];
  const { exists = false, machines = [], looseDisks = [] } = record.observed.latest ?? {};
  const disks = [...machines.flatMap((machine) => machine.disks), ...looseDisks];
  return ActionName.options.filter((action) => {
    const { isAvailable, deletes } = definitionOf(action);
    return (
      isAvailable({ record, exists, machines, disks }) &&
      !refusalOf(record, { action, deletes: deletes === true })
    );
  });
}
