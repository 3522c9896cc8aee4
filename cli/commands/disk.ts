import type { Command } from 'commander';
import { actionCommand, runAction } from '../action.ts';
import { type ConfirmOptions, planIdOption, showToConfirm, unlessPlanChanged } from '../confirming.ts';
import { requireTerminal, requireYes } from '../consent.ts';
import { listCommand, presentList } from '../listing.ts';
import { machineOption, restartOption, wholeNumber } from '../options.ts';
import { explainIfNoRole } from '../refusals.ts';
import { openSession, present } from '../session.ts';
import { eventList, keptDiskList } from '../show/deployments.ts';
import { planWithId } from '../show/plans.ts';
import type { Terminal } from '../terminal.ts';
import { awaitEnd, report, withWaiting } from '../waiting.ts';

interface Options {
  machine?: string[];
  name: string;
  disk: string;
  sizeGb: number;
  keep?: boolean;
  constraint?: string[];
  allowRestart?: boolean;
}

export function addDisk(program: Command, terminal: Terminal): void {
  const parent = program.command('disk').description('change disks, and manage those that are kept');
  const onDisk = (name: string, description: string, what = 'the disk’s name or platform id') =>
    actionCommand(parent, name, description).requiredOption('--disk <disk>', what).addOption(machineOption());

  actionCommand(parent, 'add', 'add a blank disk')
    .requiredOption('--name <name>', 'what to call the disk')
    .requiredOption('--size-gb <size>', 'the disk’s size in GB', wholeNumber)
    .option('--keep', 'keep the disk when its machine is deleted')
    .option('--constraint <tag...>', 'a tag that says where to put the disk, such as site:west')
    .addOption(machineOption())
    .action(
      (_, { name, sizeGb, keep, constraint: constraints, machine: machines }: Options, command: Command) =>
        runAction(terminal, command, { action: 'add-disk', name, sizeGb, keep, constraints, machines }),
    );

  onDisk('grow', 'make a disk larger')
    .requiredOption('--size-gb <size>', 'the disk’s new size in GB', wholeNumber)
    .addOption(restartOption())
    .action((_, { disk, sizeGb, allowRestart, machine: machines }: Options, command: Command) =>
      runAction(terminal, command, { action: 'grow-disk', disk, sizeGb, allowRestart, machines }),
    );

  onDisk('detach', 'take a disk off its machine, and keep it').action(
    (_, { disk, machine: machines }: Options, command: Command) =>
      runAction(terminal, command, { action: 'detach-disk', disk, machines }),
  );

  onDisk('attach', 'put a kept disk on a machine', 'the kept disk’s id, as tenure disk list shows it')
    .option('--name <name>', 'what to call the disk on that machine (default: its former name)')
    .action((_, { disk, name, machine: machines }: Options, command: Command) =>
      runAction(terminal, command, { action: 'attach-disk', disk, name, machines }),
    );

  onDisk('remove', 'delete a machine’s disk, and its data').action(
    (_, { disk, machine: machines }: Options, command: Command) =>
      runAction(terminal, command, { action: 'remove-disk', disk, machines }, `Delete the disk ${disk} of`),
  );

  addKeptDiskCommands(parent, terminal);
}

function addKeptDiskCommands(parent: Command, terminal: Terminal): void {
  const { colors } = terminal;
  listCommand(parent, 'list', 'list the kept disks, which belong to no machine')
    .option('--endpoint <name>', 'list only what is on this endpoint')
    .action(async ({ endpoint }: { endpoint?: string }, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.keptDisks({ endpoint });
      presentList(session, { items }, keptDiskList(items));
      if (items.length === 0) await explainIfNoRole(session);
    });

  listCommand(parent, 'history', 'show a kept disk’s audit trail')
    .argument('<id>', 'the kept disk’s id, as tenure disk list shows it')
    .action(async (id: string, _, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.keptDiskEvents(id);
      presentList(session, { items }, eventList(items));
    });

  withWaiting(
    parent
      .command('delete')
      .description('delete a kept disk, and its data')
      .argument('<id>', 'the kept disk’s id, as tenure disk list shows it'),
  )
    .option('-y, --yes', 'do not ask for confirmation')
    .addOption(planIdOption())
    .action(async (id: string, options: ConfirmOptions, command: Command) => {
      const session = await openSession(terminal, command);
      const { client } = session;
      const read = () => client.planDeleteKeptDisk(id);
      if (options.dryRun) {
        present(session, await read(), (plan) => planWithId(colors, plan));
        return;
      }
      if (!options.yes) requireTerminal(terminal, '--yes');
      const planId = await showToConfirm(session, read, { ...options, mayBeRepeat: false });
      if (!options.yes) await requireYes(terminal, 'Delete this disk?');
      const operation = await unlessPlanChanged(session, client.deleteKeptDisk(id, { planId }), { read });
      await report(session, await awaitEnd(session, operation, options), { read });
    });
}
