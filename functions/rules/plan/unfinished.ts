// A deployment can be destroyed while it is being made. No plan can list its machines yet, so one line stands for them.
import type { ActionName } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { planLine } from './lines.ts';

export const unfinishedLine = planLine('Whatever is still being made', 'other', 'unfinished', null, {
  losesData: true,
  note: 'The provision has not ended. The machines and disks that it goes on to make are deleted too.',
});

export function describeUnfinished({ work }: DeploymentRecord, action: ActionName): PlannedChange[] {
  const isBeingMade = work.queue.some((ahead) => ahead.action === 'provision');
  return isBeingMade && (action === 'destroy' || action === 'recycle') ? [unfinishedLine] : [];
}

/** The ids of the machines and disks that came with no other operation, and from nobody else. */
export function madeByProvision({ observed, provisionId }: DeploymentRecord): Set<unknown> {
  const made = observed.inventory.filter(
    ({ kind, rootOperationId = provisionId, stranger, duplicate }) =>
      (kind === 'machine' || kind === 'disk') && rootOperationId === provisionId && !stranger && !duplicate,
  );
  return new Set(made.map(({ platformId }) => platformId));
}
