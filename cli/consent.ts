import { Exit, exitCodes, UsageError } from './exit.ts';
import type { Terminal } from './terminal.ts';

export function requireTerminal({ ask }: Terminal, flags: string): void {
  if (!ask)
    throw new UsageError(
      `This needs your consent, and there is no terminal to ask on. To go ahead, add ${flags}.`,
    );
}

export async function requireYes(terminal: Terminal, question: string): Promise<void> {
  const answer = (await terminal.ask?.(`${question} Type yes: `)) ?? '';
  if (/^y(es)?$/i.test(answer.trim())) return;
  terminal.say('Nothing was changed.');
  throw new Exit(exitCodes.failed);
}
