import { type Command, Option } from 'commander';
import type { Operation } from '../model/api.ts';
import type { Problem } from '../model/problem.ts';
import { Exit, exitCodes } from './exit.ts';
import { durationMs } from './options.ts';
import { follow } from './progress.ts';
import { present, type Session } from './session.ts';
import { operationResult } from './show/operations.ts';

export interface WaitOptions {
  wait?: boolean;
  timeout?: number;
  dryRun?: boolean;
}

export interface Ending {
  operation: Operation;
  waited: boolean;
}

export function timeoutOption(): Option {
  return new Option('--timeout <duration>', 'stop waiting after this long, and exit with 4').argParser(
    durationMs,
  );
}

export function withWaiting(command: Command): Command {
  return command
    .option('--dry-run', 'make the checks and show what would change')
    .option('--no-wait', 'return as soon as the request is accepted')
    .addOption(timeoutOption());
}

export async function awaitEnd(
  session: Session,
  operation: Operation,
  options: WaitOptions,
): Promise<Ending> {
  const { wait = true, timeout = Infinity } = options;
  if (!wait) return { operation, waited: false };

  function onInterrupt() {
    session.terminal.say(`\nThe operation goes on. Follow it with: tenure op wait ${operation.id}`);
    process.exit(exitCodes.interrupted);
  }
  process.once('SIGINT', onInterrupt);
  try {
    return { operation: await follow(session, operation, Date.now() + timeout), waited: true };
  } finally {
    process.off('SIGINT', onInterrupt);
  }
}

export function exitCodeOf({ operation, waited }: Ending): number {
  if (operation.done) return operation.error ? exitCodes.failed : exitCodes.done;
  return waited ? exitCodes.stillRunning : exitCodes.done;
}

export function report(session: Session, ending: Ending): never {
  present(session, ending.operation, (operation) => operationResult(session.terminal.colors, operation));
  throw new Exit(exitCodeOf(ending));
}

export interface Refused {
  deployment: string;
  error: Problem;
}

/** Ends a command that was about several deployments. */
export async function awaitAll(
  session: Session,
  accepted: Operation[],
  refused: Refused[],
  options: WaitOptions,
): Promise<never> {
  const { terminal, client, json } = session;
  const deadline = Date.now() + (options.timeout ?? Infinity);
  const endings: Ending[] = [];
  for (const { id } of accepted) {
    const ending = await awaitEnd(session, await client.operation(id), {
      ...options,
      timeout: deadline - Date.now(),
    });
    if (!json) terminal.print(operationResult(terminal.colors, ending.operation));
    endings.push(ending);
  }
  if (json) terminal.printJson({ items: endings.map(({ operation }) => operation), refused });

  const codes = endings.map(exitCodeOf);
  throw new Exit(
    refused.length > 0 || codes.includes(exitCodes.failed)
      ? exitCodes.failed
      : Math.max(exitCodes.done, ...codes),
  );
}
