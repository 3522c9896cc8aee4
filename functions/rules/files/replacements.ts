// What is made in place of something that was deleted outside has none of its data, and must not pass for an addition.
import type { Inputs } from '../../../model/fields.ts';
import { resourcesIn } from '../../../model/observation.ts';
import type { Missing, Need } from '../goals/change.ts';
import { sameName, type GoalContext } from '../goals/context.ts';

type Standpoint = Pick<GoalContext, 'wanted' | 'latest' | 'items'>;

function missingIn({ wanted, latest }: Standpoint): Missing[] {
  const present = new Set(resourcesIn(latest).map(({ platformId }) => platformId));
  return wanted.flatMap((machine): Missing[] =>
    present.has(machine.platformId)
      ? machine.disks.filter(({ platformId }) => !present.has(platformId)).map((disk) => ({ machine, disk }))
      : [{ machine }],
  );
}

/** An update makes again all that its template has, or all of a component where each has inputs of its own. */
export function remadeByUpdate(inputs: Inputs, context: GoalContext): Missing[] {
  return missingIn(context).filter(({ machine, disk }) =>
    context.nestsInputs
      ? !disk && Object.hasOwn(inputs, machine.component ?? machine.name)
      : !disk || !context.items.get(disk.platformId)?.named,
  );
}

/** Answers with a function that says what a need replaces. */
export function replacementsIn(standpoint: Standpoint): (need: Need) => Missing[] {
  const missing = missingIn(standpoint);
  return (need) => {
    if (need.kind === 'update-inputs') return need.remakes;
    if (need.kind === 'add-disk')
      return missing.filter(
        ({ machine, disk }) =>
          disk && machine.platformId === need.machine.platformId && sameName(disk.name, need.name),
      );
    if (need.kind !== 'create-machine') return [];
    return missing.filter(({ machine, disk }) => {
      const names = [machine.name, standpoint.items.get(machine.platformId)?.platformName ?? ''];
      return !disk && names.some((name) => sameName(name, need.spec.name));
    });
  };
}
