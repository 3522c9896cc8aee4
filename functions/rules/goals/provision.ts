import { Refusal } from '../../../model/problem.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import type { Stage } from '../../../model/workflow.ts';
import type { Change } from '../change.ts';
import { machinesCalled } from '../select.ts';
import { addDiskChanges } from './disks.ts';
import { powerChanges } from './power.ts';
import type { Situation } from './situation.ts';

export function provisionChanges(stage: Stage, spec: DeploymentSpec, { latest }: Situation): Change[] {
  if (!latest.exists) {
    if (stage === 'Create') return [{ kind: 'create', key: 'create', spec }];
    throw new Refusal('missing', `${spec.name} was deleted on the platform while it was being set up.`);
  }
  if (stage === 'Create') return [];
  if (latest.fault)
    throw new Refusal('platform-failed', `${latest.fault} Destroy ${spec.name} and create it again.`);

  const wanted = (spec.machines ?? []).map((wish, index) => ({
    wish,
    path: `machines[${index}]`,
    machines: machinesCalled(wish.name, latest.machines, `machines[${index}].name`),
  }));
  const disks = wanted.flatMap(({ wish, path, machines }) =>
    machines.flatMap((machine) =>
      (wish.disks ?? []).flatMap((disk) => addDiskChanges(machine, disk, `${path}.disks`)),
    ),
  );
  const power = wanted.flatMap(({ wish, machines }) => powerChanges(machines, wish.power ?? 'on'));

  if (stage === 'Configure') return disks;
  return stage === 'Start' ? power : [...disks, ...power];
}
