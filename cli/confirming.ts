// Whatever loses data is sent with the id of the plan that was shown, and Tenure then loses no more than that.
import { Option } from 'commander';
import { ApiError } from '../client/index.ts';
import { NOTHING_SHOWN } from '../client/plans.ts';
import type { Plan } from '../model/api.ts';
import { Exit, exitCodes } from './exit.ts';
import { type Replan, showNewPlan } from './new-plan.ts';
import { sayError } from './refusals.ts';
import type { Session } from './session.ts';
import { planTable } from './show/plans.ts';
import { errorText } from './show/problems.ts';
import { plain } from './terminal.ts';
import type { WaitOptions } from './waiting.ts';

export interface ConfirmOptions extends WaitOptions {
  yes?: boolean;
  planId?: string;
}

export function planIdOption(): Option {
  return new Option(
    '--plan-id <id>',
    'stop if more data would be lost than in this plan, whose id --dry-run prints',
  );
}

/** Shows the plan, and answers with the id to send. `mayBeRepeat` says that Tenure may have this request already. */
export async function showToConfirm(
  { terminal }: Session,
  read: () => Promise<Plan>,
  { yes, planId, mayBeRepeat }: ConfirmOptions & { mayBeRepeat: boolean },
): Promise<string | undefined> {
  if (yes && planId) return planId;
  try {
    const plan = await read();
    terminal.say(`${planTable(terminal.colors, plan)}\n`);
    return planId ?? plan.planId;
  } catch (error) {
    if (!yes || !(error instanceof ApiError)) throw error;
    // It may name a disk or a snapshot that a queued operation has yet to make. If not, it is refused when sent.
    if (error.problem.code === 'invalid-input') return undefined;
    // A request waits in the queue for a platform that is down, and --yes never needed its plan.
    if (error.problem.status >= 500) {
      terminal.say(`The request’s plan cannot be made. ${plain(errorText(error))}`);
      return undefined;
    }
    // What the first request did can leave nothing to plan.
    if (mayBeRepeat) return NOTHING_SHOWN;
    throw error;
  }
}

/** Ends the command with the new plan if `sending` is refused because its plan has changed. */
export async function unlessPlanChanged<Answer>(
  session: Session,
  sending: Promise<Answer>,
  replan: Replan,
): Promise<Answer> {
  try {
    return await sending;
  } catch (error) {
    if (!(error instanceof ApiError) || error.problem.code !== 'plan-changed') throw error;
    sayError(session.terminal, error, session.json);
    await showNewPlan(session, error.problem, replan);
    throw new Exit(exitCodes.failed);
  }
}
