// The two ends of a deployment.
import { tearingDown } from '../rules/goals/removing.ts';
import { type ActionDefinition, everything, nothing, recordOnly, unchanged } from './definition.ts';
import { actionsOfRemoval } from './equivalents.ts';

export const destroy: ActionDefinition<'destroy'> = {
  family: 'Teardown',
  touchesPlatform: true,
  mayStartMachines: false,
  deletes: true,
  endsAs: 'destroyed',
  isUrgent: () => true,
  // One that fails or is cancelled has stopped, detached or deleted some of it.
  changes: everything,
  isAvailable: () => true,
  amountsTo: (_, admission) => actionsOfRemoval(admission),
  addsAtMost: nothing,
  goal: ({ keepDisks = false }, context, stage) => tearingDown(stage, keepDisks, context),
  afterSuccess: unchanged,
};

export const release: ActionDefinition<'release'> = {
  ...recordOnly,
  endsAs: 'released',
  skipsPlatformCheck: true,
  isAvailable: () => true,
  // Its machines run on with no lease, and count against no quota.
  amountsTo: () => ['destroy'],
  afterSuccess: unchanged,
};
