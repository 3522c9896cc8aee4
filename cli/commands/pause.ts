import type { Command } from 'commander';
import type { PauseRequest, ResumeRequest } from '../../model/pause.ts';
import { listCommand, presentList, withFormat } from '../listing.ts';
import { parsedMoment } from '../options.ts';
import { openSession } from '../session.ts';
import { channelList, pauseList } from '../show/timekeeping.ts';
import type { Terminal } from '../terminal.ts';

export function addPausing(program: Command, terminal: Terminal): void {
  const scoped = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .option('--endpoint <name>', 'apply only to this endpoint')
      .option('--team <name>', 'apply only to this team');

  withFormat(
    scoped('pause', 'hold the automatic starts, stops and destroys of leases and schedules (administrators)'),
  )
    .option('--freeze', 'also refuse people’s changes, and hold rollouts')
    .option('--from <time>', 'begin the pause at this later time', parsedMoment)
    .option('--until <time>', 'end the pause automatically at this time', parsedMoment)
    .option('--reason <text>', 'the reason for the pause')
    .option('--list', 'only show what is paused or booked')
    .action(
      async (
        { list, format, ...request }: PauseRequest & { list?: boolean; format?: string },
        command: Command,
      ) => {
        const session = await openSession(terminal, command);
        const items = await (list ? session.client.pauses() : session.client.pause(request));
        presentList(session, { items }, pauseList(items));
      },
    );

  scoped('resume', 'end a pause or a freeze; leases and schedules then catch up (administrators)')
    .option('--from <time>', 'instead, cancel the booked pause that begins at this time', parsedMoment)
    .action(async (scope: ResumeRequest, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.resume(scope);
      presentList(session, { items }, { ...pauseList(items), none: 'Nothing is paused now.' });
    });

  listCommand(
    program,
    'channels',
    'list where notices go, with each webhook’s signing secret (administrators)',
  ).action(async (_, command: Command) => {
    const session = await openSession(terminal, command);
    const items = await session.client.channels();
    presentList(session, { items }, channelList(items));
  });
}
