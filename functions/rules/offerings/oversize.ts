import type { Warning } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Estimate } from '../../../model/teams.ts';
import { measures, units, usageOf } from '../teams/usage.ts';

/** A quota took the offering's word, so a person has to hear if that was wrong. */
export function oversizeWarning(record: DeploymentRecord, declared: Estimate = {}): Warning | undefined {
  const has = usageOf(record);
  const larger = measures
    .filter((measure) => has[measure] > (declared[measure] ?? Infinity))
    .map((measure) => `${has[measure]} ${units[measure]}, not ${declared[measure] ?? 0}`);
  if (larger.length === 0) return undefined;
  return {
    code: 'larger-than-declared',
    detail: `${record.name} is larger than the offering ${record.offering?.name ?? ''} declares: it has ${larger.join('; ')}. An administrator should correct the offering’s size.`,
  };
}
