// A deployment can be destroyed while it is being made. No plan can list its machines yet, so one line stands for them.
import type { ActionName } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { planLine } from './lines.ts';

export const unfinishedLine = planLine('Whatever is still being made', 'other', 'unfinished', null, {
  losesData: true,
  note: 'The provision has not ended. The machines and disks that it goes on to make are deleted too, except disks marked keep.',
});

export function describeUnfinished({ work }: DeploymentRecord, action: ActionName): PlannedChange[] {
  const isBeingMade = work.queue.some((ahead) => ahead.action === 'provision');
  return isBeingMade && (action === 'destroy' || action === 'recycle') ? [unfinishedLine] : [];
}

/** The ids of the machines and disks that came with no other operation, and from nobody else. */
export function madeByProvision({ observed, provisionId }: DeploymentRecord): Set<unknown> {
  const made = observed.inventory.filter(({ kind, independent, rootOperationId, stranger, duplicate }) => {
    // What a template makes may have no operation. Nor has a kept disk that was taken in, but that is older.
    const cameWithIt = rootOperationId ? rootOperationId === provisionId : !independent;
    return (kind === 'machine' || kind === 'disk') && cameWithIt && !stranger && !duplicate;
  });
  return new Set(made.map(({ platformId }) => platformId));
}
