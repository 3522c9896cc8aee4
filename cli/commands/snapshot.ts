import type { Command } from 'commander';
import { actionCommand, runAction } from '../action.ts';
import { machineOption } from '../options.ts';
import type { Terminal } from '../terminal.ts';

interface Options {
  machine?: string[];
  name?: string;
  replace?: boolean;
}

export function addSnapshot(program: Command, terminal: Terminal): void {
  const parent = program.command('snapshot').description('take, revert to and delete snapshots');
  const command = (verb: string, description: string, name = 'needed if there are several') =>
    actionCommand(parent, verb, description).option('--name <name>', name).addOption(machineOption());

  command('take', 'take a snapshot', 'what to call it')
    .option('--replace', 'delete the snapshot that is in its way')
    .action((_, { name = 'snapshot', replace, machine: machines }: Options, self: Command) =>
      runAction(
        terminal,
        self,
        { action: 'snapshot', name, replace, machines },
        replace ? 'Replace a snapshot of' : undefined,
      ),
    );

  command('revert', 'go back to a snapshot, losing all since').action(
    (_, { name, machine: machines }: Options, self: Command) =>
      runAction(
        terminal,
        self,
        { action: 'revert-snapshot', name, machines },
        'Lose all since the snapshot on',
      ),
  );

  command('delete', 'delete a snapshot').action((_, { name, machine: machines }: Options, self: Command) =>
    runAction(terminal, self, { action: 'delete-snapshot', name, machines }, 'Delete a snapshot of'),
  );
}
