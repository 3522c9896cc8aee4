import type { Command } from 'commander';
import { type ActionName, ActionRequest } from '../../model/actions.ts';
import { actionCommand, runAction } from '../action.ts';
import { parsedMoment } from '../options.ts';
import type { Terminal } from '../terminal.ts';

const commands = [
  ['on', 'power-on', 'start machines'],
  ['off', 'power-off', 'ask the guest to shut down, and cut the power if it does not'],
  ['reboot', 'reboot', 'ask the guest operating system to restart'],
  ['reset', 'reset', 'restart machines without asking the guest operating system'],
  ['suspend', 'suspend', 'pause machines, keeping their memory'],
] as const;

function takes(action: ActionName, field: string): boolean {
  return ActionRequest.options.some(({ shape }) => shape.action.value === action && field in shape);
}

export function addPower(program: Command, terminal: Terminal): void {
  const power = program.command('power').description('start, stop and restart machines');
  for (const [name, action, description] of commands) {
    const command = actionCommand(power, name, description).argument(
      '[machines...]',
      'the machines’ names or ids (default: all machines)',
    );
    if (takes(action, 'hard')) command.option('--hard', 'cut the power without asking the guest');
    if (takes(action, 'holdUntil'))
      command.option(
        '--hold-until <time>',
        'keep the schedule from changing the power until this time',
        parsedMoment,
      );
    // Each command has only the options that its action takes.
    command.action((_, names: string[], { hard, holdUntil }: { hard?: boolean; holdUntil?: string }) =>
      runAction(terminal, command, {
        action,
        machines: names.length > 0 ? names : undefined,
        ...{ hard, holdUntil },
      }),
    );
  }
}
