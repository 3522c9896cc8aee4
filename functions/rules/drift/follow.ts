// What is wanted follows Tenure's own changes, and never anyone else's.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Observation } from '../../../model/observation.ts';
import type { Call } from '../../../model/records/call.ts';
import { definitionOf } from '../../actions/index.ts';
import { mayShowNext } from '../inventory/own-work.ts';
import {
  byId,
  editWanted,
  sizeFields,
  wantMachines,
  withDisksOf,
  withFieldsOf,
  withWanted,
} from './wanted.ts';

/** Takes the difference between two observations as wanted, as far as a call of ours can account for it. */
export function followOwnChanges(
  record: DeploymentRecord,
  before: Observation,
  after: Observation,
  lostIds: Set<string>,
): DeploymentRecord {
  const { automation, work } = record;
  const { calls, queue, run } = work;
  const mayShowNow = (call: Call) => call.operationId === queue[0]?.id || mayShowNext(record, call);
  // A call whose answer was lost is forgotten when it cannot be found, and may have had its effect all the same.
  const forgotten = [run?.lostCalls && queue[0], automation.unseenChanges && automation.lastPowerCause];
  const actions = [...calls.filter(mayShowNow), ...forgotten].flatMap((cause) => cause?.action ?? []);
  const aspects = new Set(actions.flatMap((action) => definitionOf(action).changes));
  if (aspects.size === 0) return record;

  const earlier = byId(before.machines);
  const fields = [
    ...(aspects.has('power') ? (['power'] as const) : []),
    ...(aspects.has('size') ? sizeFields : []),
  ];
  const next = aspects.has('machines') ? followMachines(record, before, after, lostIds) : record;
  return editWanted(next, after.machines, (wanted, is) => {
    const was = earlier.get(is.platformId);
    if (!was) return wanted;
    const changed = fields.filter((field) => wanted[field] !== undefined && was[field] !== is[field]);
    const [sizesBefore, sizesNow] = [byId(was.disks), byId(is.disks)];
    const hasChanged = ({ platformId }: { platformId: string }) =>
      !lostIds.has(platformId) && sizesBefore.get(platformId)?.sizeGb !== sizesNow.get(platformId)?.sizeGb;
    const followed = withFieldsOf(wanted, is, changed);
    return aspects.has('disks') ? withDisksOf(followed, is, hasChanged) : followed;
  });
}

function followMachines(
  record: DeploymentRecord,
  before: Observation,
  after: Observation,
  lostIds: Set<string>,
): DeploymentRecord {
  const [earlier, later] = [byId(before.machines), byId(after.machines)];
  const staying = record.desired.machines.filter(
    ({ platformId }) => later.has(platformId) || !earlier.has(platformId) || lostIds.has(platformId),
  );
  const added = after.machines.filter(({ platformId, stranger }) => !earlier.has(platformId) && !stranger);
  return wantMachines(withWanted(record, staying), added);
}
