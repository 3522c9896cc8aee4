// What is wanted follows Tenure's own changes, and never anyone else's.
import type { Observation } from '../../../model/observation.ts';
import type { Call, DeploymentRecord } from '../../../model/records.ts';
import { definitionOf } from '../../actions/index.ts';
import { mayShowNext } from '../inventory/own-work.ts';
import { byId, copyFields, sizeFields, wantDisks, wantMachine } from './wanted.ts';

/** Takes the difference between two observations as wanted, as far as a call of ours can account for it. */
export function followOwnChanges(
  record: DeploymentRecord,
  before: Observation,
  after: Observation,
  lostIds: Set<string>,
): void {
  const { calls, queue, run } = record;
  const mayShowNow = (call: Call) => call.operationId === queue[0]?.id || mayShowNext(record, call);
  // A call whose answer was lost is forgotten when it cannot be found, and may have had its effect all the same.
  const causes = [...calls.filter(mayShowNow), ...(run?.lostCalls ? queue.slice(0, 1) : [])];
  const aspects = new Set(causes.flatMap(({ action }) => definitionOf(action).changes));
  if (aspects.size === 0) return;

  const [earlier, later] = [byId(before.machines), byId(after.machines)];
  if (aspects.has('machines')) {
    record.wanted = record.wanted.filter(
      ({ platformId }) => later.has(platformId) || !earlier.has(platformId) || lostIds.has(platformId),
    );
    for (const machine of after.machines)
      if (!earlier.has(machine.platformId) && !machine.stranger) wantMachine(record, machine);
  }
  for (const wanted of record.wanted) {
    const [was, is] = [earlier.get(wanted.platformId), later.get(wanted.platformId)];
    if (!was || !is) continue;
    const fields = [
      ...(aspects.has('power') ? (['power'] as const) : []),
      ...(aspects.has('size') ? sizeFields : []),
    ];
    copyFields(
      wanted,
      is,
      fields.filter((field) => wanted[field] !== undefined && was[field] !== is[field]),
    );

    const [sizesBefore, sizesNow] = [byId(was.disks), byId(is.disks)];
    if (aspects.has('disks'))
      wantDisks(
        wanted,
        is,
        ({ platformId }) =>
          !lostIds.has(platformId) &&
          sizesBefore.get(platformId)?.sizeGb !== sizesNow.get(platformId)?.sizeGb,
      );
  }
}
