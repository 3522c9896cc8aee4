import type { Observation } from '../../model/observation.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import { coveredBy } from '../rules/calls.ts';
import type { Lookups, Situation } from '../rules/goals/situation.ts';
import type { Adapter } from './ports/adapter.ts';

interface Standpoint {
  origin: string;
  lookups: Lookups;
  latest: Observation;
  first?: Observation;
}

/** A deployment as one operation sees it. */
export function situationOf(
  record: DeploymentRecord,
  adapter: Adapter,
  { origin, lookups, latest, first }: Standpoint,
): Situation {
  return {
    ...lookups,
    first: first ?? latest,
    latest,
    inventory: record.inventory,
    removed: record.removed,
    origin,
    carriedOut: coveredBy(record.calls.filter((call) => call.origin === origin)),
    waitFor: record.waitFor,
    isKeptDisk: record.keptDisk !== undefined,
    holdsOneSnapshot: adapter.holdsOneSnapshot,
  };
}
