import { Argument, type Command } from 'commander';
import type { Resolution } from '../../model/actions.ts';
import type { Decision } from '../../model/teams.ts';
import { requireTerminal, requireYes } from '../consent.ts';
import { Exit, exitCodes } from '../exit.ts';
import { wholeNumber } from '../options.ts';
import { openSession, present } from '../session.ts';
import { operationDetails, operationList, operationResult, planTable } from '../show/operations.ts';
import { plain, type Terminal } from '../terminal.ts';
import { awaitEnd, exitCodeOf, report, timeoutOption, type WaitOptions, withWaiting } from '../waiting.ts';

export function addOperationCommands(program: Command, terminal: Terminal): void {
  const { colors } = terminal;
  const op = program.command('op').description('follow, approve, cancel, retry and resolve operations');
  const about = (name: string, description: string) =>
    op.command(name).description(description).argument('<id>', 'the operation');

  op.command('list')
    .description('list operations, the newest first')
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
        present(session, { items }, () => operationList(colors, items));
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
      report(session, await awaitEnd(session, await session.client.operation(id), options));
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
    .action(async (id: string, options: WaitOptions & { yes?: boolean }, command: Command) => {
      const session = await openSession(terminal, command);
      const plan = options.dryRun || !options.yes ? await session.client.planRetry(id) : undefined;
      if (plan && options.dryRun) {
        present(session, plan, () => planTable(colors, plan));
        return;
      }
      if (plan?.changes.some(({ losesData }) => losesData)) {
        requireTerminal(terminal, '--yes');
        terminal.say(`${planTable(colors, plan)}\n`);
        await requireYes(terminal, 'Carry on with this?');
      }
      report(session, await awaitEnd(session, await session.client.retry(id), options));
    });

  for (const [verb, description, done] of [
    ['approve', 'let someone else’s request go ahead (approvers)', 'Approved'],
    ['reject', 'turn a request down (approvers)', 'Rejected'],
  ] as const) {
    about(verb, description)
      .option('--reason <text>', 'why, for the audit trail')
      .action(async (id: string, decision: Decision, command: Command) => {
        const session = await openSession(terminal, command);
        present(session, await session.client[verb](id, decision), ({ action, deployment, actor }) =>
          plain(`${done}: ${action} ${deployment}, which ${actor} asked for.`),
        );
      });
  }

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
        present(session, operation, () => `Resolved as ${outcome}. To carry on: tenure op retry ${id}`);
      },
    );
}
