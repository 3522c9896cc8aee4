import { costChangeText } from '../../client/cost.ts';
import { hooksText, plannedText } from '../../client/wording.ts';
import type { Plan } from '../../model/api.ts';
import type { Colors } from '../terminal.ts';
import { paragraphs, table, withMoments } from './format.ts';

export function planTable(
  colors: Colors,
  { changes, needsApproval, whyApproval, hooks, cost }: Omit<Plan, 'planId'>,
): string {
  if (changes.length === 0) return 'Nothing would change.';
  const rows = changes.map(({ target, machine, field, from, to, restarts, losesData, note }) => [
    target,
    field,
    machine,
    plannedText(field, from),
    plannedText(field, to),
    [restarts && 'restarts', losesData && 'loses data'].filter(Boolean).join(', '),
    note && withMoments(note),
  ]);
  return paragraphs(
    table(colors, ['target', 'field', 'machine', 'from', 'to', 'warning', 'note'], rows),
    cost && costChangeText(cost),
    needsApproval && `This waits for one of the team’s approvers. ${whyApproval ?? ''}`.trim(),
    hooks && hooksText(hooks),
  );
}

/** For a dry run, whose plan `--plan-id` can name. */
export function planWithId(colors: Colors, plan: Plan): string {
  const id = plan.changes.length > 0 ? `\n\n${colors.dim(`Plan ${plan.planId}`)}` : '';
  return planTable(colors, plan) + id;
}
