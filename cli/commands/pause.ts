import type { Command } from 'commander';
import { Moment } from '../../model/fields.ts';
import type { PauseRequest, PauseScope } from '../../model/pause.ts';
import { parsedBy } from '../options.ts';
import { openSession, present } from '../session.ts';
import { channelList, pauseList } from '../show/timekeeping.ts';
import type { Terminal } from '../terminal.ts';

export function addPausing(program: Command, terminal: Terminal): void {
  const { colors } = terminal;
  const scoped = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option('--endpoint <name>', 'only for this endpoint')
      .option('--team <name>', 'only for this team');

  scoped('pause', 'stop what leases and schedules do by themselves (administrators)')
    .option('--until <time>', 'resume by itself then', parsedBy(Moment))
    .option('--reason <text>', 'why')
    .option('--list', 'only show what is paused')
    .action(async ({ list, ...request }: PauseRequest & { list?: boolean }, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await (list ? session.client.pauses() : session.client.pause(request));
      present(session, { items }, () => pauseList(colors, items));
    });

  scoped('resume', 'end a pause, and catch up (administrators)').action(
    async (scope: PauseScope, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, { items: await session.client.resume(scope) }, ({ items }) =>
        pauseList(colors, items),
      );
    },
  );

  program
    .command('channels')
    .description('list where notices go, with each webhook’s signing secret (administrators)')
    .action(async (_, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, { items: await session.client.channels() }, ({ items }) => channelList(colors, items));
    });
}
