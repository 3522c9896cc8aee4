import { Argument, type Command } from 'commander';
import { losesData } from '../../client/plans.ts';
import type { Resolution } from '../../model/actions.ts';
import { type ConfirmOptions, planIdOption, showToConfirm, unlessPlanChanged } from '../confirming.ts';
import { requireTerminal, requireYes } from '../consent.ts';
import { Exit, exitCodes } from '../exit.ts';
import { listCommand, presentList } from '../listing.ts';
import { wholeNumber } from '../options.ts';
import { explainIfNoRole } from '../refusals.ts';
import { openSession, present, type Session } from '../session.ts';
import { operationDetails, operationList, operationResult } from '../show/operations.ts';
import { planWithId } from '../show/plans.ts';
import type { Terminal } from '../terminal.ts';
import { awaitEnd, exitCodeOf, report, timeoutOption, type WaitOptions, withWaiting } from '../waiting.ts';
import { addApprovalCommands } from './approval.ts';

export function addOperationCommands(program: Command, terminal: Terminal): void {
  const { colors } = terminal;
  const op = program.command('op').description('follow, approve, cancel, retry and resolve operations');
  const about = (name: string, description: string) =>
    op.command(name).description(description).argument('<id>', 'the operation');

  listCommand(op, 'list', 'list operations, the newest first')
    .argument('[name]', 'only this deployment’s')
    .option('--status <status>', 'only those in this status')
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(
      async (
        deployment: string | undefined,
        { status, limit }: { status?: string; limit: number },
        command: Command,
      ) => {
        const session = await openSession(terminal, command);
        const items = await session.client.operations({ deployment, status, most: limit });
        presentList(session, { items }, operationList(items));
        if (items.length === 0) await explainIfNoRole(session);
      },
    );

  about('show', 'show an operation, with its error or receipt').action(
    async (id: string, _, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, await session.client.operation(id), (operation) =>
        operationDetails(colors, operation),
      );
    },
  );

  about('wait', 'wait for an operation to end')
    .addOption(timeoutOption())
    .action(async (id: string, options: WaitOptions, command: Command) => {
      const session = await openSession(terminal, command);
      const { client } = session;
      await report(session, await awaitEnd(session, await client.operation(id), options), {
        read: () => client.planRetry(id),
        advice: () => `To go ahead with that, run: tenure op retry ${id}`,
      });
    });

  about('cancel', 'make no new call, and ask the platform to stop')
    .option('--no-wait', 'return as soon as the request is accepted')
    .addOption(timeoutOption())
    .action(async (id: string, options: WaitOptions, command: Command) => {
      const session = await openSession(terminal, command);
      const ending = await awaitEnd(session, await session.client.cancel(id), options);
      const { done, status } = ending.operation;
      present(session, ending.operation, (operation) => operationResult(colors, operation));
      // Here it is the cancelling that succeeds or fails.
      throw new Exit(done ? exitCodes[status === 'cancelled' ? 'done' : 'failed'] : exitCodeOf(ending));
    });

  withWaiting(about('retry', 'carry on from an operation that did not succeed'))
    .option('-y, --yes', 'do not ask before losing data')
    .addOption(planIdOption())
    .action(async (id: string, options: ConfirmOptions, command: Command) => {
      const session = await openSession(terminal, command);
      if (options.dryRun)
        present(session, await session.client.planRetry(id), (plan) => planWithId(colors, plan));
      else await retry(session, id, options);
    });

  addApprovalCommands(op, terminal);

  about('resolve', 'say what became of a call whose outcome is unknown (administrators)')
    .addArgument(new Argument('<outcome>', 'what you saw on the platform').choices(['made', 'not-made']))
    .option('--platform-id <id>', 'the id of what it made')
    .option('--call <key>', 'which call, if there are several')
    .option('--reason <text>', 'why, for the audit trail')
    .action(
      async (
        id: string,
        outcome: Resolution['outcome'],
        options: Omit<Resolution, 'outcome'>,
        command: Command,
      ) => {
        const session = await openSession(terminal, command);
        const operation = await session.client.resolve(id, { ...options, outcome });
        const next = operation.resolution
          ? `To carry on: tenure op retry ${id}`
          : `To see whether other calls are left: tenure show ${operation.deployment}`;
        present(session, operation, () => `Resolved as ${outcome}. ${next}`);
      },
    );
}

/** Only a retry that loses data asks first. One that loses none is held to that. */
async function retry(session: Session, id: string, options: ConfirmOptions): Promise<never> {
  const { client, terminal } = session;
  const read = () => client.planRetry(id);
  const plan = options.yes ? undefined : await read();
  const asks = plan !== undefined && losesData(plan);
  if (asks) requireTerminal(terminal, '--yes');
  // Retrying an operation twice gives the same retry.
  const planId = await showToConfirm(session, async () => plan ?? read(), { ...options, mayBeRepeat: true });
  if (asks) await requireYes(terminal, 'Carry on with this?');

  const sending = client.retry(id, { planId });
  const operation = await unlessPlanChanged(session, sending, { read });
  return report(session, await awaitEnd(session, operation, options), {
    read: () => client.planRetry(operation.id),
    advice: () => `To go ahead with that, run: tenure op retry ${operation.id}`,
  });
}
