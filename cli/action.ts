// What every command that runs an action has in common.
import type { Command } from 'commander';
import { costChangeText, sumsOfChanges } from '../client/cost.ts';
import { NOTHING_SHOWN } from '../client/plans.ts';
import type { ActionRequest } from '../model/actions.ts';
import type { Deployment, Operation, Plan } from '../model/api.ts';
import { listOf } from '../model/wording.ts';
import { type ConfirmOptions, planIdOption, showToConfirm, unlessPlanChanged } from './confirming.ts';
import { requireTerminal, requireYes } from './consent.ts';
import { UsageError } from './exit.ts';
import type { Replan } from './new-plan.ts';
import { type BatchOptions, rolloutOfCommand, startRollout, withBatches } from './rollout/start.ts';
import { NONE_SELECTED, orSelected, select, type Selection, selectionIn, SELECTORS } from './selecting.ts';
import { openSession, present, type Session } from './session.ts';
import { paragraphs } from './show/format.ts';
import { planTable, planWithId } from './show/plans.ts';
import type { Terminal } from './terminal.ts';
import { awaitAll, awaitEnd, noteRefusal, type Refused, report, withWaiting } from './waiting.ts';

export interface ActionOptions extends ConfirmOptions, BatchOptions, Selection {
  expect?: number;
  reason?: string;
  after?: string;
  idempotencyKey?: string;
}

interface Target {
  name: string;
  /** Known once the deployment has been looked at, so that the name's next holder cannot be hit. */
  id?: string;
  /** Of the plan that was shown for it. */
  planId?: string;
}

interface Job extends Target {
  action: ActionRequest;
}

/** A request, or a way to work it out for each deployment. */
type Asked = ActionRequest | ((session: Session, name: string) => Promise<ActionRequest>);

/** Adds a command that runs an action on one deployment, or on all that are selected. */
export function actionCommand(parent: Command, name: string, description: string): Command {
  const command = orSelected(
    withWaiting(parent.command(name).description(description).argument('[name]', 'the deployment')),
  )
    .option('-y, --yes', 'do not ask before losing data')
    .addOption(planIdOption())
    .option('--reason <text>', 'the reason, which goes in the audit trail')
    .option('--after <operation>', 'run only if this operation succeeds')
    .option(
      '--idempotency-key <key>',
      'a key of your choice; a second command with the same key gets the first one’s operation',
    );
  return withBatches(command);
}

/**
 * `warning` marks an action that loses something, such as `Destroy`, and has it ask first. With `ifItLosesData`, only its
 * plan can tell.
 * `onAcceptance` is a line to print at once.
 */
export async function runAction(
  terminal: Terminal,
  command: Command,
  asked: Asked,
  warning?: string | { ifItLosesData: string },
  onAcceptance?: (deployment: Deployment) => string,
): Promise<void> {
  const options = command.opts<ActionOptions>();
  const { reason, after } = options;
  const isMany = selectionIn(options) !== undefined;
  const rollout = rolloutOfCommand(command, typeof asked === 'function' ? undefined : asked);
  const session = await openSession(terminal, command);
  if (rollout) return startRollout(session, rollout, options, typeof warning === 'string');
  const jobs: Job[] = [];
  const refused: Refused[] = [];
  for (const { name, id, planId } of await selectTargets(session, command.args[0], options)) {
    try {
      const request = typeof asked === 'function' ? await asked(session, name) : asked;
      jobs.push({
        name,
        id,
        planId: planId ?? request.planId,
        action: { ...request, reason, after, planId: undefined },
      });
    } catch (error) {
      if (!isMany) throw error;
      refused.push(await noteRefusal(session, name, error));
    }
  }

  if (options.dryRun) return showPlans(session, jobs, isMany);
  const question =
    typeof warning === 'object' ? await questionIfLoss(session, jobs, warning.ifItLosesData) : warning;
  if (question) refused.push(...(await confirm(session, jobs, question, options)));

  const [only] = jobs;
  if (!only || isMany) return runOnAll(session, jobs, refused, options);
  const replan = replanOf(session, only);
  const operation = await unlessPlanChanged(session, send(session, only, options.idempotencyKey), replan);
  if (onAcceptance && !session.json) terminal.print(onAcceptance(await session.client.deployment(only.name)));
  return report(session, await awaitEnd(session, operation, options), replan);
}

function send({ client }: Session, { name, id, planId, action }: Job, idempotencyKey?: string) {
  return client.act(name, { ...action, planId }, { ifMatch: id, idempotencyKey });
}

function replanOf({ client }: Session, { name, action }: Job): Replan {
  if (action.action !== 'accept-drift') return { read: () => client.planAction(name, action) };
  // Its lines no longer hold, and running it again would send the same ones.
  return {
    read: () => client.planAction(name, { action: 'accept-drift', adopt: action.adopt }),
    advice: () => `Read the drift afresh with tenure drift ${name}, and then accept it.`,
  };
}

async function selectTargets(
  session: Session,
  name: string | undefined,
  options: ActionOptions,
): Promise<Target[]> {
  const { expect, planId } = options;
  const selection = selectionIn(options);
  if (name !== undefined && !selection) return [{ name, planId }];
  if (name !== undefined || !selection)
    throw new UsageError(`Give either a deployment’s name or ${SELECTORS}.`);
  if (planId) throw new UsageError('--plan-id is for one deployment, or for a rollout.');
  return select(session, selection, expect);
}

async function showPlans(session: Session, jobs: Job[], many: boolean): Promise<void> {
  const items: (Plan & { deployment: string })[] = [];
  for (const { name, action } of jobs)
    items.push({ deployment: name, ...(await session.client.planAction(name, action)) });
  const { colors } = session.terminal;
  const [only] = many ? [] : items;
  if (only) present(session, only, (plan) => planWithId(colors, plan));
  else
    present(session, { items }, () =>
      paragraphs(
        planTable(colors, { changes: items.flatMap(({ changes }) => changes) }),
        ...sumsOfChanges(items).map(costChangeText),
      ),
    );
}

/** Where no plan shows a loss, the requests are bound to losing nothing. */
async function questionIfLoss(
  { client }: Session,
  jobs: Job[],
  question: string,
): Promise<string | undefined> {
  for (const { name, action } of jobs) {
    // One that cannot be planned is refused when it is sent, with the reason.
    const plan = await client.planAction(name, action).catch(() => undefined);
    if (plan?.changes.some(({ losesData }) => losesData)) return question;
  }
  for (const job of jobs) job.planId ??= NOTHING_SHOWN;
  return undefined;
}

/** Binds each target to the plan that was shown for it. Answers with those of several that cannot be planned. */
async function confirm(
  session: Session,
  targets: Job[],
  warning: string,
  options: ActionOptions,
): Promise<Refused[]> {
  const { terminal, client } = session;
  const { expect, idempotencyKey } = options;
  const isMany = selectionIn(options) !== undefined;
  const yes = options.yes && (!isMany || expect !== undefined);
  if (!yes) requireTerminal(terminal, isMany ? `--yes and --expect ${targets.length}` : '--yes');

  const refused: Refused[] = [];
  for (const target of targets) {
    const { name, action } = target;
    if (!yes) target.id ??= (await client.deployment(name)).id;
    if (isMany) terminal.say(terminal.colors.bold(name));
    try {
      const read = () => client.planAction(name, action);
      target.planId = await showToConfirm(session, read, { ...options, yes, mayBeRepeat: !!idempotencyKey });
    } catch (error) {
      if (!isMany) throw error;
      refused.push(await noteRefusal(session, name, error));
    }
  }
  const names = without(refused, targets).map(({ name }) => name);
  if (!yes && names.length > 0) await requireYes(terminal, `${warning} ${listOf(names)}?`);
  return refused;
}

function without(refused: Refused[], targets: Job[]): Job[] {
  const names = new Set(refused.map(({ deployment }) => deployment));
  return targets.filter(({ name }) => !names.has(name));
}

/** All are submitted before any is waited for. */
async function runOnAll(
  session: Session,
  targets: Job[],
  unplanned: Refused[],
  options: ActionOptions,
): Promise<void> {
  const [accepted, refused]: [Operation[], Refused[]] = [[], [...unplanned]];
  for (const target of without(unplanned, targets)) {
    const { name } = target;
    try {
      accepted.push(
        await send(session, target, options.idempotencyKey && `${options.idempotencyKey} ${name}`),
      );
    } catch (error) {
      refused.push(await noteRefusal(session, name, error, replanOf(session, target)));
    }
  }

  if (targets.length + refused.length === 0 && !session.json) session.terminal.print(NONE_SELECTED);
  const replans = new Map(targets.map((job) => [job.name, replanOf(session, job)]));
  return awaitAll(session, accepted, refused, options, (name) => replans.get(name));
}
