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

/** The ids of the machines and disks that are known to have come with the provision. */
export function madeByProvision({ observed, provisionId }: DeploymentRecord): Set<unknown> {
  const made = observed.inventory.filter(
    ({ kind, rootOperationId, stranger, duplicate }) =>
      (kind === 'machine' || kind === 'disk') && rootOperationId === provisionId && !stranger && !duplicate,
  );
  // A template's machine bears no mark of its operation, so it is told by the disks that it came with.
  const holders = made.filter(({ independent }) => !independent).flatMap(({ machineId }) => machineId ?? []);
  return new Set([...made.map(({ platformId }) => platformId), ...holders]);
}
