// Drift that a file does not settle. A plan that left it unsaid would pass for "all is well".
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { DriftLine } from '../../../model/drift.ts';
import type { Observation } from '../../../model/observation.ts';
import { invalidFields } from '../../../model/problem.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import { wantFile } from '../drift/asked.ts';
import { driftOf } from '../drift/compare.ts';
import { sameName } from '../goals/context.ts';
import { machinesMatching } from '../goals/select.ts';
import { asSeen } from '../inventory/observations.ts';

export function driftLeftBy(
  spec: DeploymentSpec,
  record: DeploymentRecord,
  seen: Observation,
  now: string,
): DriftLine[] {
  // Another operation's work is not drift.
  if (record.work.queue.length > 0) return [];
  const supposed = wantFile(asSeen(record, seen, now), spec);
  const isMadeAgain = ({ machine, field }: DriftLine) =>
    field === 'machine' && record.listsMachines && spec.machines?.some(({ name }) => sameName(name, machine));
  return driftOf(supposed).filter((line) => !isMadeAgain(line));
}

/** Only its catalog item or template can make such a machine again, and "there is no machine" would suggest a typo. */
export function checkNamesNoLostMachine(
  { machines: machineSpecs = [] }: DeploymentSpec,
  { name: deployment, listsMachines, desired }: DeploymentRecord,
  seen: Observation,
): void {
  if (listsMachines || !seen.exists) return;
  machineSpecs.forEach(({ name }, index) => {
    const wasThere = desired.machines.some(
      (each) => sameName(each.name, name) || sameName(each.component ?? '', name),
    );
    if (!wasThere || machinesMatching(name, seen.machines).length > 0) return;
    throw invalidFields(
      [
        {
          path: `machines[${index}]`,
          message: `${name} was deleted outside Tenure. To do without it, take it out of the file.`,
        },
      ],
      { kind: 'repair-drift', params: { deployment } },
    );
  });
}
