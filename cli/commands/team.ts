import type { Command } from 'commander';
import { openSession, present } from '../session.ts';
import { identity, teamDetails } from '../show/teams.ts';
import type { Terminal } from '../terminal.ts';

export function addTeamCommands(program: Command, terminal: Terminal): void {
  const { colors } = terminal;

  program
    .command('whoami')
    .description('show who you are signed in as, and your roles')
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
}
