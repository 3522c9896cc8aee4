// What the commands that change only the record have in common.
import type { Command } from 'commander';
import pLimit from 'p-limit';
import type { Deployment, PlannedChange } from '../model/api.ts';
import type { DeploymentPatch } from '../model/spec.ts';
import { listOf } from '../model/wording.ts';
import { requireTerminal, requireYes } from './consent.ts';
import { Exit, exitCodes, UsageError } from './exit.ts';
import { AT_A_TIME } from './planning.ts';
import { NONE_SELECTED, select, type Selection, selectionIn, SELECTORS } from './selecting.ts';
import { openSession, present, type Session } from './session.ts';
import { paragraphs } from './show/format.ts';
import { planTable } from './show/plans.ts';
import { plain, type Terminal } from './terminal.ts';
import { noteRefusal, type Refused } from './waiting.ts';

interface PatchOptions {
  dryRun?: boolean;
  reason?: string;
  ifMatch?: string;
  expect?: number;
  yes?: boolean;
}

/** A patch, or a way to work it out from a deployment as it is. */
type Fields = DeploymentPatch | ((deployment: Deployment) => DeploymentPatch);
type Describe = (deployment: Deployment) => string;

/** `[name]` is for a command that can select deployments instead. */
export function patchCommand(
  parent: Command,
  name: string,
  description: string,
  argument = '<name>',
): Command {
  return parent
    .command(name)
    .description(description)
    .argument(argument, 'the deployment')
    .option('--reason <text>', 'the reason, which goes in the audit trail')
    .option(
      '--if-match <version>',
      'refuse if the deployment’s settings have changed since show --json printed this version',
    )
    .option('--dry-run', 'check the request and show what would change, without changing anything');
}

/** A command whose own options look like selectors gives its selection as `where`. */
export async function runPatch(
  terminal: Terminal,
  command: Command,
  fields: Fields,
  describe: Describe,
  where?: Selection,
): Promise<void> {
  const [name] = command.args;
  const options = command.opts<PatchOptions & Selection>();
  const selection = selectionIn(where ?? options);
  if ((name === undefined) === (selection === undefined))
    throw new UsageError(`Give either a deployment’s name or ${where ? '--where' : SELECTORS}.`);
  if (selection && options.ifMatch) throw new UsageError('--if-match is for one deployment.');
  const session = await openSession(terminal, command);
  if (selection)
    return patchAll(session, await select(session, selection, options.expect), fields, describe, options);

  const { client } = session;
  const { dryRun, reason, ifMatch } = options;
  const target = name ?? '';
  const { patch, version } =
    typeof fields === 'function'
      ? patchOf(await client.deployment(target), fields)
      : { patch: fields, version: undefined };
  const request = [target, { ...patch, reason }, { ifMatch: ifMatch ?? version }] as const;
  if (dryRun) {
    present(session, await client.planPatch(...request), (plan) => planTable(terminal.colors, plan));
    return;
  }
  // A script that names the deployment is told, and is not stopped.
  if (patch.management === 'full' && !options.yes) {
    const { changes } = await client.planPatch(...request);
    if (saySurprises(terminal, changes) && terminal.ask) await requireYes(terminal, 'Go ahead?');
  }
  present(session, await client.patch(...request), describe);
}

/** Shows the changes that have a note, and answers whether there were any. */
function saySurprises(terminal: Terminal, changes: PlannedChange[]): boolean {
  const surprises = changes.filter(({ note }) => note);
  if (surprises.length > 0) terminal.say(planTable(terminal.colors, { changes: surprises }));
  return surprises.length > 0;
}

/** It holds only for the settings that it was worked out from, and that the deployment was selected by. */
function patchOf(deployment: Deployment, fields: Fields) {
  return { patch: typeof fields === 'function' ? fields(deployment) : fields, version: deployment.version };
}

async function patchAll(
  session: Session,
  selected: Deployment[],
  fields: Fields,
  describe: Describe,
  { dryRun, reason, yes }: PatchOptions,
): Promise<void> {
  const { client, terminal, json } = session;
  const refused: Refused[] = [];
  /** One that is refused does not stop the others, and is not tried again. */
  async function onEach<Result>(send: (...request: Parameters<typeof client.patch>) => Promise<Result>) {
    const left = selected.filter(({ name }) => !refused.some(({ deployment }) => deployment === name));
    const results = await pLimit(AT_A_TIME).map(left, async (deployment) => {
      const { patch, version } = patchOf(deployment, fields);
      try {
        return [await send(deployment.name, { ...patch, reason }, { ifMatch: version })];
      } catch (error) {
        refused.push(await noteRefusal(session, deployment.name, error));
        return [];
      }
    });
    return results.flat();
  }

  const plans = await onEach(async (...request) => ({
    deployment: request[0],
    ...(await client.planPatch(...request)),
  }));
  const changes = plans.flatMap((plan) => plan.changes);
  const unchanged = plans.filter((plan) => plan.changes.length === 0).map(({ deployment }) => deployment);
  const preview = () =>
    paragraphs(
      selected.length > 0 ? planTable(terminal.colors, { changes }) : NONE_SELECTED,
      unchanged.length > 0 && plain(`Selected, but already set as asked: ${listOf(unchanged)}.`),
    );
  if (dryRun) present(session, { items: plans, refused }, preview);
  else {
    if (!yes && saySurprises(terminal, changes)) {
      requireTerminal(terminal, '--yes');
      await requireYes(terminal, 'Go ahead?');
    }
    const items = await onEach((...request) => client.patch(...request));
    if (json) terminal.printJson({ items, refused });
    else
      for (const line of selected.length > 0 ? items.map(describe) : [NONE_SELECTED])
        terminal.print(plain(line));
  }
  if (refused.length > 0) throw new Exit(exitCodes.failed);
}
