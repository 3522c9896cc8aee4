import type { ActionName } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import { Refusal } from '../../../model/problem.ts';
import { whyUnsupported } from '../../platforms/manifests.ts';

/** Refuses an action that the deployment's platform can never take. */
export function checkSupported(record: DeploymentRecord, action: ActionName): void {
  const reason = whyUnsupported(record, action);
  if (reason)
    throw new Refusal('unsupported', reason, {
      remedy: { kind: 'list-actions', params: { deployment: record.name } },
    });
}
