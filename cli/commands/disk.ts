import type { Command } from 'commander';
import { actionCommand, runAction } from '../action.ts';
import { repeated, wholeNumber } from '../options.ts';
import type { Terminal } from '../terminal.ts';

export function addDisk(program: Command, terminal: Terminal): void {
  const disk = program.command('disk').description('change disks');

  actionCommand(disk, 'add', 'add a blank disk')
    .requiredOption('--name <name>', 'what to call the disk')
    .requiredOption('--size-gb <size>', 'its size in GB', wholeNumber)
    .option('--machine <name>', 'needed if there are several (repeatable)', repeated)
    .action(
      (
        _,
        { name, sizeGb, machine }: { name: string; sizeGb: number; machine?: string[] },
        command: Command,
      ) => runAction(terminal, command, { action: 'add-disk', name, sizeGb, machines: machine }),
    );
}
