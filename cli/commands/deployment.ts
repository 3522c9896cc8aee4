import type { Command } from 'commander';
import { actionCommand, runAction } from '../action.ts';
import { openSession, present } from '../session.ts';
import { planTable } from '../show/operations.ts';
import type { Terminal } from '../terminal.ts';

export function addDeploymentCommands(program: Command, terminal: Terminal): void {
  actionCommand(program, 'refresh', 'read a deployment from its platform again').action(
    (_, __, command: Command) => runAction(terminal, command, { action: 'refresh' }),
  );

  actionCommand(program, 'destroy', 'delete a deployment, and print a receipt')
    .option('--keep-disks', 'keep every data disk, not only those marked keep')
    .action((_, { keepDisks }: { keepDisks?: boolean }, command: Command) =>
      runAction(terminal, command, { action: 'destroy', keepDisks }, 'Destroy'),
    );

  actionCommand(program, 'release', 'forget a deployment, and delete nothing').action(
    (_, __, command: Command) => runAction(terminal, command, { action: 'release' }, 'Stop managing'),
  );

  addProtection(program.command('protect').description('refuse everything that deletes'), terminal, true);
  addProtection(program.command('unprotect').description('allow deleting again'), terminal, false);
}

function addProtection(command: Command, terminal: Terminal, isProtected: boolean): void {
  command
    .argument('<name>', 'the deployment')
    .option('--dry-run', 'show what would change')
    .action(async (name: string, { dryRun }: { dryRun?: boolean }) => {
      const session = await openSession(terminal, command);
      const patch = { protected: isProtected };
      if (dryRun) {
        present(session, await session.client.planPatch(name, patch), (plan) =>
          planTable(terminal.colors, plan),
        );
        return;
      }
      const deployment = await session.client.patch(name, patch);
      present(session, deployment, () => `${deployment.name} is ${isProtected ? '' : 'not '}protected.`);
    });
}
