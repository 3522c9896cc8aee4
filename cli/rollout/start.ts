// Starts a rollout, from a file or from a command with --batch.
import type { Command } from 'commander';
import type { ActionRequest } from '../../model/actions.ts';
import { Duration, Term } from '../../model/duration.ts';
import type { RolloutRequest } from '../../model/rollout.ts';
import { countOf } from '../../model/wording.ts';
import type { ConfirmOptions } from '../confirming.ts';
import { requireTerminal, requireYes } from '../consent.ts';
import { UsageError } from '../exit.ts';
import { parsedBy, parsedMoment, tagsIn, wholeNumber } from '../options.ts';
import { type Selection, selectionIn, SELECTORS } from '../selecting.ts';
import { present, type Session } from '../session.ts';
import { rolloutPlan } from '../show/rollouts.ts';
import { reportRollout } from './follow.ts';

export interface BatchOptions {
  batch?: number;
  pause?: string;
  maxFailures?: number;
  startAt?: string;
  maxDelay?: string;
}

export function withBatches(command: Command): Command {
  return command
    .option('--batch <count>', 'run as a rollout, on this many deployments at a time', wholeNumber)
    .option('--pause <duration>', 'for a rollout: the time between batches', parsedBy(Duration))
    .option(
      '--max-failures <count>',
      'for a rollout: halt when more than this many deployments have failed (default: 0)',
      wholeNumber,
    )
    .option('--start-at <time>', 'for a rollout: when to begin', parsedMoment)
    .option(
      '--max-delay <duration>',
      'for a rollout: halt if a batch has not finished this long after it was due (default: 1h if there is a start time)',
      parsedBy(Term),
    );
}

type CommandOptions = BatchOptions & Selection & { expect?: number; reason?: string; after?: string };

/** The rollout that a command with --batch stands for. It has no `step` if its request differs by deployment. */
export function rolloutOfCommand(
  command: Command,
  step: ActionRequest | undefined,
): RolloutRequest | undefined {
  const { batch, pause, maxFailures, startAt, maxDelay, expect, reason, after } =
    command.opts<CommandOptions>();
  const selection = selectionIn(command.opts<Selection>());
  if (batch === undefined) {
    if ((pause ?? maxFailures ?? startAt ?? maxDelay) === undefined) return undefined;
    throw new UsageError(
      '--pause, --max-failures, --start-at and --max-delay are for a rollout, so give --batch too.',
    );
  }
  if (!selection || command.args[0] !== undefined)
    throw new UsageError(`--batch takes ${SELECTORS} in place of a name.`);
  if (after)
    throw new UsageError('A rollout cannot wait for an operation. Give --start-at instead of --after.');
  if (!step)
    throw new UsageError('This command has no --batch. Write the action in a file for tenure rollout start.');
  const { tag = [], ...others } = selection;
  const tags = tagsIn(tag);
  if (Object.keys(tags).length < new Set(tag).size)
    throw new UsageError('All tags must match, so no deployment has two values for one key.');
  return {
    select: { ...others, ...(tag.length > 0 && { tags }) },
    steps: [step],
    batchSize: batch,
    pause,
    maxFailures,
    startAt,
    maxDelay,
    expect,
    reason,
  };
}

export type StartOptions = ConfirmOptions & { idempotencyKey?: string };

/** `mustConfirm` is for an action that asks first although it deletes nothing, such as a release. */
export async function startRollout(
  session: Session,
  request: RolloutRequest,
  options: StartOptions,
  mustConfirm = false,
): Promise<void> {
  const { client, terminal } = session;
  const { dryRun, yes, idempotencyKey } = options;
  const send = async (planId?: string) =>
    reportRollout(session, await client.startRollout({ ...request, planId }, { idempotencyKey }), options);
  const shownBefore = options.planId ?? request.planId;
  const isBound = shownBefore !== undefined || request.expect !== undefined;
  // What the first request did can leave nothing to plan.
  if (!dryRun && yes && isBound && idempotencyKey) return send(shownBefore);

  const plan = await client.planRollout(request);
  if (dryRun) {
    present(
      session,
      plan,
      () => `${rolloutPlan(terminal.colors, plan)}\n\n${terminal.colors.dim(`Plan ${plan.planId}`)}`,
    );
    return;
  }
  if (plan.destructive || mustConfirm || plan.items.some(({ obstacle }) => obstacle))
    terminal.say(`${rolloutPlan(terminal.colors, plan)}\n`);
  if ((plan.destructive || mustConfirm) && !(yes && isBound)) {
    requireTerminal(terminal, `--yes and --expect ${plan.items.length}`);
    const actions = request.steps.map(({ action }) => action).join(', ');
    await requireYes(terminal, `Run ${actions} on ${countOf(plan.items.length, 'deployment')}?`);
  }
  return send(shownBefore ?? plan.planId);
}
