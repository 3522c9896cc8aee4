import type { GoalContext } from '../rules/goals/context.ts';
import { deletingSnapshots, powerAfterRevert, reverting, takingSnapshots } from '../rules/goals/snapshots.ts';
import { pickedAtFirst } from '../rules/goals/targets.ts';
import { type ActionDefinition, everything, type LastSeen, nothing, unchanged } from './definition.ts';

const onSnapshots = {
  family: 'Snapshots' as const,
  touchesPlatform: true,
  mayStartMachines: false,
  changes: [],
  readsSnapshots: true as const,
  amountsTo: nothing,
  addsAtMost: nothing,
  afterSuccess: unchanged,
};

const hasSnapshots = ({ machines }: LastSeen) => machines.some(({ snapshots = [] }) => snapshots.length > 0);

export const snapshot: ActionDefinition<'snapshot'> = {
  ...onSnapshots,
  deletes: ({ replace = false }) => replace,
  isAvailable: ({ machines }) => machines.length > 0,
  amountsTo: ({ replace, expiresIn }) => (replace || expiresIn ? ['delete-snapshot'] : []),
  goal: (request, context) => takingSnapshots(pickedAtFirst(request, context), request, context),
};

const putPowerBack = (_: unknown, context: GoalContext) => powerAfterRevert(context.first.machines, context);

export const revertSnapshot: ActionDefinition<'revert-snapshot'> = {
  ...onSnapshots,
  mayStartMachines: true,
  deletes: true,
  changes: everything,
  namesEndState: true,
  isAvailable: hasSnapshots,
  // It takes away the disks that were added since.
  amountsTo: () => ['remove-disk'],
  goal: (request, context) => [
    ...reverting(pickedAtFirst(request, context), request.name, context),
    ...putPowerBack(request, context),
  ],
  putBack: putPowerBack,
};

export const deleteSnapshot: ActionDefinition<'delete-snapshot'> = {
  ...onSnapshots,
  deletes: true,
  isAvailable: hasSnapshots,
  goal: (request, context) => [deletingSnapshots(request, context)],
};
