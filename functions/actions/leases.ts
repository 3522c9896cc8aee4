import { renewing, reviving } from '../rules/goals/leases.ts';
import { existing } from '../rules/goals/targets.ts';
import { type ActionDefinition, nothing, unchanged } from './definition.ts';

const onLeases = {
  family: 'Platform action',
  mayStartMachines: false,
  deletes: false,
  isRoutine: true,
  amountsTo: nothing,
  addsAtMost: nothing,
  afterSuccess: unchanged,
} as const;

/** The extension itself is made at admission. Its operation starts what the expiry stopped. */
export const extendLease: ActionDefinition<'extend-lease'> = {
  ...onLeases,
  touchesPlatform: false,
  skipsPlatformCheck: true,
  changes: ['power'],
  isAvailable: ({ record }) => record.desired.lease !== undefined,
  goal: (_, context) => reviving(context),
};

export const renewLease: ActionDefinition<'renew-lease'> = {
  ...onLeases,
  touchesPlatform: true,
  changes: [],
  isAvailable: ({ record }) => record.observed.platformLease !== undefined,
  goal: (_, context) => [renewing(existing(context))],
};
