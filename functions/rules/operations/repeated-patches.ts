// A PATCH makes no operation that a repeat could find, so its deployment remembers its Idempotency-Key.
// Sent twice, it would otherwise restart a lease, dismiss a second failure, or undo what someone did in between.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentPatch } from '../../../model/spec.ts';
import { digest } from '../digest.ts';
import { revised } from '../revise.ts';

const MOST_REMEMBERED = 20;

type Identity = string[] | undefined;

export function isRepeatedPatch(
  { work }: DeploymentRecord,
  identity: Identity,
  patch: DeploymentPatch,
): boolean {
  const first = identity && work.patches?.find(({ key }) => key === digest(identity));
  if (first && first.body !== digest(patch))
    throw new Refusal(
      'idempotency-key-reused',
      'This Idempotency-Key was used for a different patch. Use a new key.',
    );
  return first !== undefined;
}

export function withPatchNoted(
  record: DeploymentRecord,
  identity: Identity,
  patch: DeploymentPatch,
): DeploymentRecord {
  if (!identity) return record;
  const patches = [...(record.work.patches ?? []), { key: digest(identity), body: digest(patch) }];
  return revised(record, { work: { patches: patches.slice(-MOST_REMEMBERED) } });
}
