// A creation that fails or is cancelled can leave a shell: the platform's own deployment, in which no machine ever ran.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { type Observation, resourcesIn } from '../../../model/observation.ts';
import type { Problem } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { coveredBy } from '../operations/calls.ts';
import { deletionKey } from '../goals/change.ts';
import { revised } from '../revise.ts';

/** Whether a machine that is off has run cannot be told, so a shell has none, and nothing that one may have used. */
export function isShell(seen: Observation, inventory: InventoryItem[]): boolean {
  const contents = resourcesIn(seen).filter(({ kind }) => kind !== 'deployment');
  const hadMachines = inventory.some(({ kind }) => kind === 'machine');
  return seen.fault !== undefined && contents.every(({ kind }) => kind === 'other' && !hadMachines);
}

export function adviceToDestroy(name: string): string {
  return (
    'What the deployment holds may have been used, so a retry does not delete it. ' +
    `Destroy ${name} and create it again. Protection and approvals apply to that destroy.`
  );
}

/** Why retrying a deployment's provision cannot help, with what to do instead. */
export function whyNoRetry({ name, whole, gone, observed }: DeploymentRecord): string | undefined {
  return !whole && !gone && observed.latest?.fault && !isShell(observed.latest, observed.inventory)
    ? adviceToDestroy(name)
    : undefined;
}

/** A provision's error, so that nobody is left to find out from a refused retry. */
export function withAdvice(record: DeploymentRecord, error: Problem): Problem {
  const wasBuiltAmiss = error.code === 'invalid-input' && record.observed.latest?.exists;
  const advice =
    whyNoRetry(record) ??
    (wasBuiltAmiss && `A retry uses the same spec. To correct it, destroy ${record.name} and apply again.`);
  return advice && !error.detail.includes(advice) ? { ...error, detail: `${error.detail} ${advice}` } : error;
}

/** Otherwise a deployment whose shell Tenure has cleared would read as deleted by someone else. */
export function forgetClearedShell(record: DeploymentRecord): DeploymentRecord {
  const { latest, inventory } = record.observed;
  const cleared = coveredBy(record.work.calls.filter(({ action }) => action === 'provision'));
  if (latest?.exists !== false || !cleared.has('delete')) return record;
  return revised(record, {
    observed: { inventory: inventory.filter((item) => !cleared.has(deletionKey(item))) },
  });
}
