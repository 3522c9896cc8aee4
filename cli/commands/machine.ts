import type { Command } from 'commander';
import * as z from 'zod';
import { readDocument } from '../../files/document.ts';
import { checkBuildable, MachineSpecs, type SizeSpec } from '../../model/spec.ts';
import { actionCommand, runAction } from '../action.ts';
import { blaming } from '../blame.ts';
import { UsageError } from '../exit.ts';
import { restartOption, wholeNumber } from '../options.ts';
import type { Terminal } from '../terminal.ts';

const MachinesFile = z
  .strictObject({ machines: MachineSpecs.min(1) })
  .superRefine(({ machines }, context) => checkBuildable(machines, context));

type ResizeOptions = SizeSpec & { allowRestart?: boolean; allowDataLoss?: boolean };

export function addMachineCommands(program: Command, terminal: Terminal): void {
  actionCommand(program, 'resize', 'change the CPUs or memory of machines')
    .argument('[machines...]', 'the machines’ names or ids; required if the deployment has several')
    .option('--cpus <count>', 'how many CPUs', wholeNumber)
    .option('--memory-mb <size>', 'how much memory, in MB', wholeNumber)
    .option('--size <name>', 'one of the platform’s named sizes, instead of --cpus and --memory-mb')
    .addOption(restartOption())
    .option('--allow-data-loss', 'go ahead even if the resize wipes an ephemeral disk')
    .action(
      (
        _,
        names: string[],
        { cpus, memoryMb, size, allowRestart, allowDataLoss }: ResizeOptions,
        command: Command,
      ) => {
        const machines = names.length > 0 ? names : undefined;
        return runAction(
          terminal,
          command,
          {
            action: 'resize',
            machines,
            cpus,
            memoryMb,
            size,
            allowRestart,
            allowDataLoss,
          },
          allowDataLoss ? { ifItLosesData: 'Wipe a disk by resizing' } : undefined,
        );
      },
    );

  const parent = program.command('machine').description('add and remove machines');

  actionCommand(parent, 'add', 'add the machines that a file lists')
    .requiredOption('--file <file>', 'a file that has only a machines list, written as in a deployment file')
    .action((_, { file }: { file: string }, command: Command) => {
      const source = readDocument(file, MachinesFile, terminal.env);
      return blaming(source, () => runAction(terminal, command, { action: 'add-machines', ...source.value }));
    });

  actionCommand(parent, 'remove', 'delete machines, and leave the others as they are')
    .argument('[machines...]', 'the machines’ names or ids')
    .option('--keep-disks', 'keep every data disk, not only those marked keep')
    .action((_, machines: string[], { keepDisks }: { keepDisks?: boolean }, command: Command) => {
      if (machines.length === 0)
        throw new UsageError('Name the deployment, and then the machines to remove.');
      return runAction(
        terminal,
        command,
        { action: 'remove-machines', machines, keepDisks },
        `Delete ${machines.join(', ')} of`,
      );
    });
}
