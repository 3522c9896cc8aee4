import { type Command, Option } from 'commander';
import { hasNoRole } from '../../client/wording.ts';
import type { Deployment } from '../../model/api.ts';
import { actionCommand, runAction } from '../action.ts';
import { patchCommand, runPatch } from '../patching.ts';
import { orSelected } from '../selecting.ts';
import { findDeployment, openSession, present, type Session } from '../session.ts';
import type { Terminal } from '../terminal.ts';

/** To someone with no role everything reads as absent, and their pipeline must not pass for having cleaned up. */
async function isAbsent(session: Session, name: string): Promise<boolean> {
  return !(await findDeployment(session, name)) && !hasNoRole(await session.client.me());
}

function restored({ name, status }: Deployment): string {
  if (status === 'recycled') return `${name} stays recycled until its restore is approved.`;
  return status === 'expired'
    ? `The lease of ${name} has ended, so its machines stay off. To start them, run: tenure lease extend ${name} --by 7d`
    : `${name} is restored.`;
}

export function addDeploymentCommands(program: Command, terminal: Terminal): void {
  actionCommand(program, 'refresh', 'read a deployment from its platform again').action(
    (_, __, command: Command) => runAction(terminal, command, { action: 'refresh' }),
  );

  actionCommand(program, 'destroy', 'delete a deployment, and print a receipt')
    .option('--keep-disks', 'keep every data disk, not only those marked keep')
    .option('--now', 'delete at once, even if there is an undo window')
    .addOption(
      new Option('--if-exists', 'succeed if there is no deployment of this name').conflicts([
        'tag',
        'owner',
        'team',
        'endpoint',
      ]),
    )
    .action(
      async (
        name: string | undefined,
        options: { keepDisks?: boolean; now?: boolean; ifExists?: boolean },
        command: Command,
      ) => {
        const { keepDisks, now, ifExists } = options;
        const session = await openSession(terminal, command);
        if (ifExists && name && (await isAbsent(session, name)))
          present(
            session,
            { changes: [] },
            () => `None of your teams has a deployment "${name}", so nothing was done.`,
          );
        else await runAction(terminal, command, { action: 'destroy', keepDisks, now }, 'Destroy');
      },
    );

  actionCommand(program, 'restore', 'undo a destroy, within its undo window').action(
    (_, __, command: Command) => runAction(terminal, command, { action: 'restore' }, undefined, restored),
  );

  actionCommand(program, 'release', 'forget a deployment, and delete nothing').action(
    (_, __, command: Command) => runAction(terminal, command, { action: 'release' }, 'Stop managing'),
  );

  orSelected(
    patchCommand(program, 'manage', 'let Tenure change a deployment that it only observes', '[name]'),
  )
    .option('-y, --yes', 'do not ask, even if a lease that has ended would stop machines')
    .option('--observe', 'go back to only observing the deployment')
    .action((_, { observe }: { observe?: boolean }, command: Command) =>
      runPatch(terminal, command, { management: observe ? 'observe' : 'full' }, ({ name }) =>
        observe ? `Tenure only observes ${name}.` : `Tenure manages ${name} in full.`,
      ),
    );

  patchCommand(program, 'dismiss', 'mark a deployment’s last failure as needing no more attention').action(
    (_, __, command: Command) =>
      runPatch(
        terminal,
        command,
        { failure: null },
        ({ name }) => `${name} has no failure that needs attention.`,
      ),
  );

  patchCommand(
    program,
    'protect',
    'protect a deployment, so that every request that would delete something is refused',
  ).action((_, __, command: Command) =>
    runPatch(terminal, command, { protected: true }, ({ name }) => `${name} is protected.`),
  );

  patchCommand(program, 'unprotect', 'take the protection off a deployment').action(
    (_, __, command: Command) =>
      runPatch(terminal, command, { protected: false }, ({ name }) => `${name} is not protected.`),
  );
}
