import type { Plan } from '../model/api.ts';
import type { Problem } from '../model/problem.ts';
import type { Session } from './session.ts';
import { planTable } from './show/plans.ts';
import { errorText } from './show/problems.ts';
import { plain } from './terminal.ts';

/** How to plan a request again, and what to tell someone who agrees with the new plan. */
export interface Replan {
  read: () => Promise<Plan>;
  advice?: (plan: Plan) => string;
}

/** Follows a `plan-changed` with what the request would do now. It says nothing after any other ending. */
export async function showNewPlan(
  { terminal }: Session,
  problem: Problem | null,
  replan: Replan | undefined,
): Promise<void> {
  if (problem?.code !== 'plan-changed' || !replan) return;
  const { read, advice = ({ planId }) => `To go ahead with plan ${planId}, run the command again.` } = replan;
  try {
    const plan = await read();
    terminal.say(`\nThis is what it would do now:\n\n${planTable(terminal.colors, plan)}\n\n${advice(plan)}`);
  } catch (error) {
    terminal.say(`The new plan could not be made. ${plain(errorText(error))}`);
  }
}
