// An approval guards an outcome, whichever action leads to it.
import type { Request } from '../../../model/actions.ts';
import type { Team } from '../../../model/teams.ts';
import type { Admission } from '../../actions/definition.ts';
import { definitionOf } from '../../actions/index.ts';

/** Of what is automatic only a lease's destroy waits: nobody would approve every evening's power-off. */
export function needsApproval(
  { approvals }: Team,
  request: Request,
  admission: Admission,
  isAutomatic: boolean,
): boolean {
  const { action } = request;
  // The end of an undo window was approved with the request that began it.
  if (isAutomatic && (action !== 'destroy' || admission.record.desired.recycled)) return false;
  const outcomes = new Set([action, ...definitionOf(action).amountsTo(request, admission)]);
  if (outcomes.has('remove-machines')) outcomes.add('destroy');
  return approvals.some((listed) => outcomes.has(listed));
}
