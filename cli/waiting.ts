import { type Command, Option } from 'commander';
import { ApiError } from '../client/index.ts';
import type { Operation } from '../model/api.ts';
import type { Problem } from '../model/problem.ts';
import { Exit, exitCodes } from './exit.ts';
import { type Replan, showNewPlan } from './new-plan.ts';
import { durationMs } from './options.ts';
import { follow } from './progress.ts';
import { present, type Session } from './session.ts';
import { operationResult } from './show/operations.ts';
import { errorText } from './show/problems.ts';
import { plain } from './terminal.ts';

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
    .option('--dry-run', 'check the request and show what would change, without changing anything')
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

export async function report(session: Session, ending: Ending, replan?: Replan): Promise<never> {
  present(session, ending.operation, (operation) => operationResult(session.terminal.colors, operation));
  await showNewPlan(session, ending.operation.error, replan);
  throw new Exit(exitCodeOf(ending));
}

export interface Refused {
  deployment: string;
  error: Problem;
}

/** One that is refused does not stop the others. Anything but a refusal is thrown again. */
export async function noteRefusal(
  session: Session,
  deployment: string,
  error: unknown,
  replan?: Replan,
): Promise<Refused> {
  if (!(error instanceof ApiError)) throw error;
  const { terminal } = session;
  terminal.say(`${terminal.colors.red('✗')} ${deployment}: ${plain(errorText(error))}`);
  await showNewPlan(session, error.problem, replan);
  return { deployment, error: error.problem };
}

/** Ends a command that was about several deployments. */
export async function awaitAll(
  session: Session,
  accepted: Operation[],
  refused: Refused[],
  options: WaitOptions,
  replanOf?: (deployment: string) => Replan | undefined,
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
    await showNewPlan(session, ending.operation.error, replanOf?.(ending.operation.deployment));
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
