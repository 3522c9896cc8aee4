// With these the platform decides what happens to the machines.
import type { RequestTo } from '../../model/actions.ts';
import type { Machine } from '../../model/observation.ts';
import type { Change } from '../rules/goals/change.ts';
import type { GoalContext } from '../rules/goals/context.ts';
import { existing } from '../rules/goals/targets.ts';
import { untraced } from '../rules/goals/untraced.ts';
import { dataOn, updatingInputs } from '../rules/goals/updating.ts';
import { machinesOrAll } from '../rules/goals/select.ts';
import { type ActionDefinition, type Admission, everything, type LastSeen, unchanged } from './definition.ts';
import { actionsOfUpdate, deletionsByPlatform } from './equivalents.ts';
import { addedByPlatform } from '../rules/teams/growth.ts';

const upToThePlatform = {
  family: 'Platform action' as const,
  touchesPlatform: true,
  mayStartMachines: true,
  changes: everything,
  isAvailable: ({ exists }: LastSeen) => exists,
  addsAtMost: (_: unknown, { lookups }: Pick<Admission, 'lookups'>) => addedByPlatform(lookups),
};

export const updateInputs: ActionDefinition<'update-inputs'> = {
  ...upToThePlatform,
  deletes: ({ allowDataLoss = false }) => allowDataLoss,
  namesEndState: true,
  amountsTo: (_, admission) => actionsOfUpdate(admission),
  goal: (request, context) => updatingInputs(request, existing(context)),
  inputsChanged: ({ inputs }) => inputs,
  afterSuccess: unchanged,
};

export const run: ActionDefinition<'run'> = {
  ...upToThePlatform,
  // The adapter says at admission whether the one that is named does.
  deletes: false,
  readsSnapshots: true,
  amountsTo: (_, admission) => deletionsByPlatform(admission),
  goal: (request, context) => untraced(running(request, existing(context)), context),
  afterSuccess: unchanged,
};

function running({ name, inputs = {}, machines: names }: RequestTo<'run'>, context: GoalContext): Change[] {
  const { machines } = context.first;
  const onlyMachine = machines.length === 1 ? machines[0] : undefined;
  const atRisk = (only?: Machine) =>
    context.platformDeletes
      ? dataOn(context.latest.machines.filter(({ platformId }) => !only || only.platformId === platformId))
      : [];
  const changes: Change[] = names
    ? machinesOrAll(names, machines).map((machine) => ({
        kind: 'run',
        key: `run ${machine.platformId}`,
        name,
        inputs,
        machine,
        atRisk: atRisk(machine),
      }))
    : [{ kind: 'run', key: 'run', name, inputs, onlyMachine, atRisk: atRisk() }];
  return changes.filter(({ key }) => !context.carriedOut.has(key));
}
