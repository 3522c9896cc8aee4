import type { Command } from 'commander';
import type { DeploymentPatch } from '../../model/spec.ts';
import { UsageError } from '../exit.ts';
import { patchCommand, runPatch } from '../patching.ts';
import { openSession, present } from '../session.ts';
import { identity, teamDetails } from '../show/teams.ts';
import { plain, type Terminal } from '../terminal.ts';

export function addTeamCommands(program: Command, terminal: Terminal): void {
  const { colors } = terminal;

  program
    .command('whoami')
    .description('show who Tenure takes you for, and your roles')
    .action(async (_, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, await session.client.me(), (me) => identity(colors, me));
    });

  program
    .command('team')
    .description('show a team’s quota, what it uses, and what needs approval')
    .argument('<name>', 'the team')
    .action(async (name: string, _, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, await session.client.team(name), (team) => teamDetails(colors, team));
    });

  patchCommand(program, 'set', 'give a deployment to another team or owner, or say where it is')
    .option('--team <name>', 'a team in which you are an operator too')
    .option('--owner <who>', 'an email address gets the lease’s warnings')
    .option('--endpoint <name>', 'where it is; what is absent there counts as gone (administrators)')
    .action((_, { team, owner, endpoint }: DeploymentPatch, command: Command) => {
      if (!team && !owner && !endpoint) throw new UsageError('Give --team, --owner or --endpoint.');
      return runPatch(terminal, command, { team, owner, endpoint }, (deployment) =>
        plain(
          (team ?? owner)
            ? `${deployment.name} is the team ${deployment.team}’s, and its owner is ${deployment.owner}.`
            : `${deployment.name} is on ${deployment.endpoint}.`,
        ),
      );
    });
}
