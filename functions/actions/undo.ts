// A destroy that can be undone, and its undoing.
import { reviving } from '../rules/goals/leases.ts';
import { powerChanges, stopping, unlessSuspended } from '../rules/goals/power.ts';
import { recycled } from '../rules/leases/recycling.ts';
import { usageOfMachines } from '../rules/teams/usage.ts';
import { type ActionDefinition, nothing, unchanged } from './definition.ts';
import { actionsOfRemoval } from './equivalents.ts';

/** Nobody is asked again at the end of its window, so it is guarded, planned and approved as that destroy. */
export const recycle: ActionDefinition<'recycle'> = {
  family: 'Power',
  touchesPlatform: true,
  mayStartMachines: false,
  deletes: true,
  isUrgent: () => true,
  changes: ['power'],
  // It is asked for as a destroy.
  isAvailable: () => false,
  amountsTo: (_, admission) => ['destroy', ...actionsOfRemoval(admission)],
  addsAtMost: nothing,
  goal: (_, context) =>
    stopping(powerChanges(unlessSuspended(context.latest.machines), 'off', context), context),
  // Having one makes a retry remember which machines ran before the first try.
  putBack: nothing,
  afterSuccess: (request, { record, operation, now }) => recycled(record, request, operation.actor, now),
};

/** Like an extension, it is made at admission. Its operation starts what was stopped. */
export const restore: ActionDefinition<'restore'> = {
  family: 'Power',
  touchesPlatform: false,
  mayStartMachines: false,
  skipsPlatformCheck: true,
  isRoutine: true,
  deletes: false,
  changes: ['power'],
  isAvailable: ({ record, exists }) => exists && record.desired.recycled !== undefined,
  amountsTo: nothing,
  addsAtMost: (_, { record }) =>
    record.desired.recycled ? usageOfMachines(record.observed.latest?.machines ?? []) : [],
  goal: (_, context) => reviving(context),
  afterSuccess: unchanged,
};
