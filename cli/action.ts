// What every command that runs an action has in common.
import type { Command } from 'commander';
import { ApiError } from '../client/index.ts';
import type { ActionRequest } from '../model/actions.ts';
import type { Deployment, Operation } from '../model/api.ts';
import { countOf, listOf } from '../model/wording.ts';
import { requireTerminal, requireYes } from './consent.ts';
import { UsageError } from './exit.ts';
import { tagPairs, wholeNumber } from './options.ts';
import { openSession, present, type Session } from './session.ts';
import { planTable } from './show/operations.ts';
import { plain, type Terminal } from './terminal.ts';
import { awaitAll, awaitEnd, type Refused, report, type WaitOptions, withWaiting } from './waiting.ts';

interface ActionOptions extends WaitOptions {
  tag?: string[];
  expect?: number;
  yes?: boolean;
  reason?: string;
  after?: string;
  idempotencyKey?: string;
}

interface Target {
  name: string;
  /** Known once the deployment has been looked at, so that the name's next holder cannot be hit. */
  id?: string;
}

/** Adds a command that runs an action on one deployment, or on all that have some tags. */
export function actionCommand(parent: Command, name: string, description: string): Command {
  return withWaiting(parent.command(name).description(description).argument('[name]', 'the deployment'))
    .option('--tag <key=value>', 'in place of a name: all deployments with this tag (repeatable)', tagPairs)
    .option('--expect <count>', 'refuse unless the tags select exactly this many', wholeNumber)
    .option('-y, --yes', 'do not ask before losing data')
    .option('--reason <text>', 'why, for the audit trail')
    .option('--after <operation>', 'run only if this operation succeeds')
    .option('--idempotency-key <key>', 'repeating the command with this key repeats nothing');
}

/**
 * `warning` marks an action that loses something, such as `Destroy`, and has it ask first.
 * `onAcceptance` is a line to print at once.
 */
export async function runAction(
  terminal: Terminal,
  command: Command,
  asked: ActionRequest,
  warning?: string,
  onAcceptance?: (deployment: Deployment) => string,
): Promise<void> {
  const options = command.opts<ActionOptions>();
  const action = { ...asked, reason: options.reason, after: options.after };
  const session = await openSession(terminal, command);
  const targets = await selectTargets(session, command.args[0], options);

  if (options.dryRun) return showPlans(session, targets, action, !!options.tag);
  if (warning) await confirm(session, targets, action, warning, options);

  const [only] = targets;
  if (only && !options.tag) {
    const operation = await session.client.act(only.name, action, {
      ifMatch: only.id,
      idempotencyKey: options.idempotencyKey,
    });
    if (onAcceptance && !session.json)
      terminal.print(onAcceptance(await session.client.deployment(only.name)));
    return report(session, await awaitEnd(session, operation, options));
  }
  return runOnAll(session, targets, action, options);
}

async function selectTargets(
  { client }: Session,
  name: string | undefined,
  { tag, expect }: ActionOptions,
): Promise<Target[]> {
  if (name !== undefined && !tag) return [{ name }];
  if (name !== undefined || !tag) throw new UsageError('Give either a deployment’s name or --tag.');
  const targets = await client.deployments({ tag });
  if (expect === undefined || expect === targets.length) return targets;
  const names = listOf(targets.map((target) => target.name));
  throw new Error(
    `The tags select ${countOf(targets.length, 'deployment')} (${names}), not ${expect}. Nothing was changed.`,
  );
}

async function showPlans(
  session: Session,
  targets: Target[],
  action: ActionRequest,
  many: boolean,
): Promise<void> {
  const items = [];
  for (const { name } of targets)
    items.push({ deployment: name, ...(await session.client.planAction(name, action)) });
  const all = { planId: '', changes: items.flatMap(({ changes }) => changes) };
  present(session, many ? { items } : items[0], () => planTable(session.terminal.colors, all));
}

async function confirm(
  session: Session,
  targets: Target[],
  action: ActionRequest,
  warning: string,
  options: ActionOptions,
) {
  const { terminal, client } = session;
  const { yes, tag, expect } = options;
  if (yes && (!tag || expect !== undefined)) return;
  requireTerminal(terminal, tag ? `--yes and --expect ${targets.length}` : '--yes');
  if (targets.length === 0) return;

  for (const target of targets) {
    target.id ??= (await client.deployment(target.name)).id;
    terminal.say(`${planTable(terminal.colors, await client.planAction(target.name, action))}\n`);
  }
  await requireYes(terminal, `${warning} ${listOf(targets.map(({ name }) => name))}?`);
}

/** All are submitted before any is waited for, and one that is refused does not stop the others. */
async function runOnAll(
  session: Session,
  targets: Target[],
  action: ActionRequest,
  options: ActionOptions,
): Promise<void> {
  const { terminal, client, json } = session;
  const [accepted, refused]: [Operation[], Refused[]] = [[], []];
  for (const { name, id } of targets) {
    const idempotencyKey = options.idempotencyKey && `${options.idempotencyKey} ${name}`;
    try {
      accepted.push(await client.act(name, action, { ifMatch: id, idempotencyKey }));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      refused.push({ deployment: name, error: error.problem });
      terminal.say(`${terminal.colors.red('✗')} ${name}: ${plain(error.message)}`);
    }
  }

  if (targets.length === 0 && !json) terminal.print('No deployment has these tags.');
  return awaitAll(session, accepted, refused, options);
}
