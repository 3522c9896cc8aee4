// What a request adds to its team's usage, and which figures of that cannot be known beforehand.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OperationPayload } from '../../../model/records/payload.ts';
import type { Estimate, Quota, Usage } from '../../../model/teams.ts';
import { definitionOf } from '../../actions/index.ts';
import type { Change } from '../goals/change.ts';
import { growthFrom } from './growth.ts';
import { beyond, type Measure, measures, mostOf, sumOf, units, usageOf } from './usage.ts';

export interface Sized {
  record: DeploymentRecord;
  payload: Pick<OperationPayload, 'request' | 'lookups'>;
  /** Unknown while the operations ahead of it have yet to make what it names. */
  changes?: Change[];
}

export interface Sizing {
  /** Of an unknown figure, the least that there can be. */
  adds: Usage;
  unknown: Measure[];
}

/** What the platform tells outranks what an offering declares. */
export function sizingOf({ record, payload: { request, lookups }, changes }: Sized): Sizing {
  const parts = changes
    ? growthFrom(changes, lookups)
    : definitionOf(request.action).addsAtMost(request, { record, lookups });
  const untold = measures.filter((measure) => parts.some(({ unknown }) => unknown?.includes(measure)));
  const declared = only(lookups.declaredSize ?? {}, untold);
  const has = usageOf(record);
  // A retry deploys the whole template again, over what its first try made.
  const isRedeployed = !record.listsMachines && changes?.some(({ kind }) => kind === 'create');
  return {
    adds: mostOf([isRedeployed ? beyond(sumOf(parts), has) : sumOf(parts), beyond(declared, has)]),
    unknown: untold.filter((measure) => declared[measure] === undefined),
  };
}

function only(estimate: Estimate, wanted: Measure[]): Estimate {
  return Object.fromEntries(wanted.map((measure) => [measure, estimate[measure]]));
}

export function knownOf({ adds, unknown }: Sizing): Estimate {
  return only(
    adds,
    measures.filter((measure) => !unknown.includes(measure)),
  );
}

/** Why a person has to say yes to it, if a figure that the quota limits is unknown. */
export function whyUnsized(
  { team, endpoint }: DeploymentRecord,
  quota: Quota,
  { unknown }: Sizing,
): string | undefined {
  const limited = unknown.filter((measure) => quota[measure] !== undefined).map((measure) => units[measure]);
  if (limited.length === 0) return undefined;
  return `The team ${team} has a quota, and ${endpoint} cannot tell beforehand how many of these it adds: ${limited.join(', ')}.`;
}
