// Adopting makes a stranger the deployment's own. It is only ever done by name, since a lease may then delete it.
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Resource } from '../../../model/observation.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { listOf } from '../../../model/wording.ts';
import { aboutOperation, withEvent } from '../operations/events.ts';
import { sameName } from '../goals/context.ts';
import { planLine } from '../plan/lines.ts';
import { adopt, placedStrangersIn, strangersIn } from '../inventory/strangers.ts';
import { byId, wantMachines, withDisksOf } from './wanted.ts';

/** Each of `names` is a name or a platform id. */
export function strangersNamed(names: string[], record: DeploymentRecord): Resource[] {
  const strangers = strangersIn(record);
  const picked = names.map((name, index) => {
    const found = strangers.filter((each) => each.platformId === name || sameName(each.name, name));
    if (found.length === 1) return found[0];
    const message =
      found.length > 1
        ? `Several have that name. Give one of the ids ${listOf(found.map(({ platformId }) => platformId))}.`
        : strangers.length > 0
          ? `Must be one of ${listOf(strangers.map((each) => each.name))}, which Tenure did not make.`
          : `${record.name} holds nothing that could be adopted.`;
    throw invalidInput({ path: `adopt[${index}]`, message });
  });
  return strangers.filter((stranger) => picked.includes(stranger));
}

export function adoptionLine({ kind, name, platformId }: Resource): PlannedChange {
  return planLine(name, kind, platformId, 'adopted', {
    note: 'This is someone else’s. Once it is adopted, the end of a lease deletes it with the rest.',
  });
}

/** One that has gone since, or has been adopted, is passed over. */
export function adoptStrangers(
  record: DeploymentRecord,
  strangers: Resource[],
  operation: OperationRecord,
  at: string,
): DeploymentRecord {
  const asked = byId(strangers);
  const adopted = placedStrangersIn(record).filter(({ platformId }) => asked.has(platformId));
  if (adopted.length === 0) return record;

  const owned = adopted.reduce((before, { platformId, on }) => {
    const next = adopt(before, platformId, operation.rootOperationId);
    const home = next.observed.latest?.machines.filter(
      (machine) => machine.platformId === (on?.platformId ?? platformId),
    );
    return wantMachines(next, home ?? [], (wanted, machine) =>
      withDisksOf(wanted, machine, (disk) => disk.platformId === platformId),
    );
  }, record);
  return withEvent(owned, {
    type: 'stranger.adopted',
    at,
    message: `${operation.actor} adopted ${listOf(adopted.map(({ name }) => name))} into ${record.name}.`,
    ...aboutOperation(operation),
    reason: operation.reason,
  });
}
