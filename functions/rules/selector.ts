import type { DeploymentRecord } from '../../model/records/deployment.ts';
import type { Selector } from '../../model/selector.ts';
import { sameName } from './goals/context.ts';

export function isSelected(
  record: DeploymentRecord,
  { names, tags = {}, team, owner, endpoint }: Selector,
): boolean {
  return (
    (!names || names.some((name) => sameName(name, record.name))) &&
    (!team || record.team === team) &&
    (!endpoint || record.endpoint === endpoint) &&
    (!owner || sameName(owner, record.owner)) &&
    Object.entries(tags).every(([key, value]) => record.desired.tags[key] === value)
  );
}
