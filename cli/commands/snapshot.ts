import { type Command, Option } from 'commander';
import { Term } from '../../model/duration.ts';
import { actionCommand, runAction } from '../action.ts';
import { listCommand, presentList } from '../listing.ts';
import { machineOption, parsedBy } from '../options.ts';
import { explainIfNoRole } from '../refusals.ts';
import { openSession } from '../session.ts';
import { snapshotList } from '../show/snapshots.ts';
import type { Terminal } from '../terminal.ts';

interface Options {
  machine?: string[];
  name?: string;
  allMachines?: boolean;
  replace?: boolean;
  expiresIn?: string;
}

export function addSnapshot(program: Command, terminal: Terminal): void {
  const parent = program.command('snapshot').description('take, list, revert to and delete snapshots');
  const command = (
    verb: string,
    description: string,
    name = 'the snapshot’s name; required if the machine has several',
  ) =>
    actionCommand(parent, verb, description)
      .option('--name <name>', name)
      .addOption(machineOption())
      .addOption(new Option('--all-machines', 'act on every machine of the deployment').conflicts('machine'));

  command('take', 'take a snapshot', 'what to call the snapshot')
    .option('--replace', 'delete an older snapshot if it prevents this one')
    .option('--expires-in <duration>', 'delete the snapshot after this long, such as 3d', parsedBy(Term))
    .action(
      (
        _,
        { name = 'snapshot', replace, expiresIn, machine: machines, allMachines }: Options,
        self: Command,
      ) =>
        runAction(
          terminal,
          self,
          { action: 'snapshot', name, replace, expiresIn, machines, allMachines },
          replace ? 'Replace a snapshot of' : undefined,
        ),
    );

  command('revert', 'go back to a snapshot, and lose everything that was written after it').action(
    (_, { name, machine: machines, allMachines }: Options, self: Command) =>
      runAction(
        terminal,
        self,
        { action: 'revert-snapshot', name, machines, allMachines },
        'Lose everything written since the snapshot on',
      ),
  );

  command('delete', 'delete a snapshot').action(
    (_, { name, machine: machines, allMachines }: Options, self: Command) =>
      runAction(
        terminal,
        self,
        { action: 'delete-snapshot', name, machines, allMachines },
        'Delete a snapshot of',
      ),
  );

  listCommand(parent, 'list', 'list snapshots, with their dates')
    .argument('[name]', 'list only those of this deployment')
    .option('--team <name>', 'include only this team')
    .option('--endpoint <name>', 'list only what is on this endpoint')
    .action(
      async (
        deployment: string | undefined,
        { team, endpoint }: { team?: string; endpoint?: string },
        self: Command,
      ) => {
        const session = await openSession(terminal, self);
        const items = await session.client.snapshots({ team, endpoint, deployment });
        presentList(session, { items }, snapshotList(items));
        if (items.length === 0) await explainIfNoRole(session);
      },
    );
}
