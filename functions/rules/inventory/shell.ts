// A creation that fails or is cancelled can leave a shell: the platform's own deployment, in which no machine ever ran.
import { type Observation, resourcesIn } from '../../../model/observation.ts';
import type { Problem } from '../../../model/problem.ts';
import type { DeploymentRecord, InventoryItem } from '../../../model/records.ts';
import { coveredBy } from '../operations/calls.ts';
import { deletionKey } from '../goals/change.ts';

/** Whether a machine that is off has run cannot be told, so a shell has none, and nothing that one may have used. */
export function isShell(seen: Observation, inventory: InventoryItem[]): boolean {
  const contents = resourcesIn(seen).filter(({ kind }) => kind !== 'deployment');
  const hadMachines = inventory.some(({ kind }) => kind === 'machine');
  return seen.fault !== undefined && contents.every(({ kind }) => kind === 'other' && !hadMachines);
}

export function adviceToDestroy(name: string): string {
  return (
    'What it holds may have been used, so a retry does not clear it. ' +
    `Destroy ${name} and create it again. Protection and approvals apply to that destroy.`
  );
}

/** Why retrying a deployment's provision cannot help, with what to do instead. */
export function whyNoRetry({ name, whole, gone, observed, inventory }: DeploymentRecord): string | undefined {
  return !whole && !gone && observed?.fault && !isShell(observed, inventory)
    ? adviceToDestroy(name)
    : undefined;
}

/** A provision's error, so that nobody is left to find out from a refused retry. */
export function withAdvice(record: DeploymentRecord, error: Problem): Problem {
  const advice = whyNoRetry(record);
  return advice && !error.detail.includes(advice) ? { ...error, detail: `${error.detail} ${advice}` } : error;
}

/** Otherwise a deployment whose shell Tenure has cleared would read as deleted by someone else. */
export function forgetClearedShell(record: DeploymentRecord): void {
  if (record.observed?.exists !== false) return;
  const cleared = coveredBy(record.calls.filter(({ action }) => action === 'provision'));
  if (cleared.has('delete'))
    record.inventory = record.inventory.filter((item) => !cleared.has(deletionKey(item)));
}
