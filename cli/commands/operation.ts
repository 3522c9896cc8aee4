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
    .argument('[name]', 'list only those of this deployment')
    .option('--status <status>', 'only the operations with this status')
    .option('--limit <count>', 'the most to list', wholeNumber, 20)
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

  about('cancel', 'cancel an operation, and ask the platform to stop the work that it has begun')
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

  withWaiting(about('retry', 'retry an operation that did not succeed, doing only what is still missing'))
    .option('-y, --yes', 'do not ask before losing data')
    .addOption(planIdOption())
    .action(async (id: string, options: ConfirmOptions, command: Command) => {
      const session = await openSession(terminal, command);
      if (options.dryRun)
        present(session, await session.client.planRetry(id), (plan) => planWithId(colors, plan));
      else await retry(session, id, options);
    });

  addApprovalCommands(op, terminal);

  about(
    'resolve',
    'tell Tenure whether the platform carried out a call whose outcome is unknown (administrators)',
  )
    .addArgument(new Argument('<outcome>', 'what you saw on the platform').choices(['made', 'not-made']))
    .option('--platform-id <id>', 'the platform’s id of what the call made')
    .option('--call <key>', 'the call to resolve, if the operation has several')
    .option('--reason <text>', 'the reason, which goes in the audit trail')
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
  if (asks) await requireYes(terminal, 'Retry the operation with this plan?');

  const sending = client.retry(id, { planId });
  const operation = await unlessPlanChanged(session, sending, { read });
  return report(session, await awaitEnd(session, operation, options), {
    read: () => client.planRetry(operation.id),
    advice: () => `To go ahead with that, run: tenure op retry ${operation.id}`,
  });
}
