// These read the platform, and change only the record.
import { accept } from '../rules/drift/accept.ts';
import { describeDrift } from '../rules/drift/compare.ts';
import { checkExists } from '../rules/goals/targets.ts';
import { strangersIn } from '../rules/inventory/strangers.ts';
import { type ActionDefinition, recordOnly, unchanged } from './definition.ts';
import { hookFailureOf } from '../rules/hooks/calls.ts';

export const refresh: ActionDefinition<'refresh'> = {
  ...recordOnly,
  onlyReads: true,
  isRoutine: true,
  readsSnapshots: true,
  isAvailable: () => true,
  afterSuccess: unchanged,
};

/** Its hooks are all the work that it has. It reads the platform first, so that nothing is reported gone on an old reading. */
export const runHooks: ActionDefinition<'run-hooks'> = {
  ...recordOnly,
  onlyReads: true,
  isRoutine: true,
  skipsPlatformCheck: true,
  isAvailable: ({ record }) => hookFailureOf(record) !== null,
  afterSuccess: unchanged,
};

export const acceptDrift: ActionDefinition<'accept-drift'> = {
  ...recordOnly,
  onlyReads: true,
  isAvailable: ({ exists, record }) =>
    exists && (record.observed.drift.length > 0 || strangersIn(record).length > 0),
  details(_, { acceptance }) {
    const { lines = [], strangers = [] } = acceptance ?? {};
    return [...lines.map(describeDrift), ...strangers.map(({ name }) => `adopt: ${name}`)];
  },
  goal(_, context) {
    checkExists(context);
    return [];
  },
  afterSuccess(_, { record, operation, lookups, now }) {
    // One that an earlier release admitted has no lines, and was about the drift that had been reported.
    const { acceptance = { lines: record.observed.drift, strangers: [] } } = lookups;
    return accept(record, acceptance, operation, now);
  },
};
