import type { Command } from 'commander';
import { actionCommand, runAction } from '../action.ts';
import type { Terminal } from '../terminal.ts';

const commands = [
  ['on', 'power-on', 'start machines'],
  ['off', 'power-off', 'ask the guest to shut down, and cut the power if it does not'],
  ['reboot', 'reboot', 'ask the guest to restart'],
  ['reset', 'reset', 'restart without asking the guest'],
  ['suspend', 'suspend', 'pause machines, keeping their memory'],
] as const;

export function addPower(program: Command, terminal: Terminal): void {
  const power = program.command('power').description('start, stop and restart machines');
  for (const [name, action, description] of commands) {
    const command = actionCommand(power, name, description).argument(
      '[machines...]',
      'names or ids; all if left out',
    );
    if (action === 'power-off') command.option('--hard', 'cut the power without asking the guest');
    command.action((_, names: string[], { hard }: { hard?: boolean }) => {
      const machines = names.length > 0 ? names : undefined;
      return runAction(
        terminal,
        command,
        action === 'power-off' ? { action, machines, hard } : { action, machines },
      );
    });
  }
}
