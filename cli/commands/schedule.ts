import type { Command } from 'commander';
import { ApiError, type VersionedSchedule } from '../../client/index.ts';
import { readDocument } from '../../files/document.ts';
import { type Schedule, ScheduleEdit } from '../../model/schedule.ts';
import { UsageError } from '../exit.ts';
import { listCommand, presentList } from '../listing.ts';
import { parsedMoment } from '../options.ts';
import { patchCommand, runPatch } from '../patching.ts';
import { orSelected, type Selection, selectionIn } from '../selecting.ts';
import { openSession, present, type Session } from '../session.ts';
import { planTable } from '../show/plans.ts';
import { scheduleDetails, scheduleList, whatIsNext } from '../show/timekeeping.ts';
import type { Terminal } from '../terminal.ts';

interface Sources {
  file?: string;
  holidays?: string;
}

/**
 * From the file if there is one, and otherwise as it is saved. The saved holidays stay unless others are given.
 * `version` is that of the saved schedule, if any of it was used.
 */
async function scheduleFrom(
  { client }: Session,
  name: string | undefined,
  { file, holidays }: Sources,
): Promise<{ schedule: Schedule; version?: string }> {
  // Loaded here, so that no other command waits for the calendar library.
  const { readHolidays } = await import('../../files/holidays/index.ts');
  const dates = holidays === undefined ? undefined : readHolidays(holidays);
  if (file) {
    const written = readDocument(file, ScheduleEdit).value;
    const given = dates ?? written.holidays;
    const saved = given || !name ? undefined : await findSchedule(client, name);
    return {
      schedule: { ...written, holidays: given ?? saved?.schedule.holidays ?? [] },
      version: saved?.version,
    };
  }
  if (!name) throw new UsageError('Name a schedule, or give --file.');
  const { schedule, version } = await client.scheduleWithVersion(name);
  return { schedule: { ...schedule, ...(dates && { holidays: dates }) }, version };
}

async function findSchedule(client: Session['client'], name: string): Promise<VersionedSchedule | undefined> {
  try {
    return await client.scheduleWithVersion(name);
  } catch (error) {
    if (error instanceof ApiError && error.problem.code === 'not-found') return undefined;
    throw error;
  }
}

async function save({ client }: Session, name: string, schedule: Schedule, ifMatch?: string) {
  try {
    return await client.putSchedule(name, schedule, { ifMatch });
  } catch (error) {
    if (!(error instanceof ApiError) || error.problem.code !== 'precondition-failed') throw error;
    const detail = `Someone else has just changed the schedule ${name}, so nothing was saved. Run the command again to start from theirs.`;
    throw new ApiError({ ...error.problem, detail });
  }
}

export function addSchedule(program: Command, terminal: Terminal): void {
  const { colors } = terminal;
  const parent = program.command('schedule').description('start and stop machines by the clock');
  const about = (verb: string, description: string, name = '<schedule>') =>
    parent.command(verb).description(description).argument(name, 'the schedule’s name');
  const withSources = (command: Command) =>
    command
      .option('--file <file>', 'a schedule, in YAML or JSON')
      .option('--holidays <file>', 'dates on which nothing starts: a list, a CSV file or an iCalendar file');

  withSources(about('set', 'create or edit a schedule; the deployments that use it follow'))
    .option('--dry-run', 'show what would change')
    .action(async (name: string, options: Sources & { dryRun?: boolean }, command: Command) => {
      if (!options.file && !options.holidays) throw new UsageError('Give --file, --holidays or both.');
      const session = await openSession(terminal, command);
      const { client } = session;
      const { schedule, version } = await scheduleFrom(session, name, options);
      if (options.dryRun)
        present(session, await client.planPutSchedule(name, schedule), (plan) => planTable(colors, plan));
      else
        present(session, await save(session, name, schedule, version), (saved) =>
          scheduleDetails(colors, saved),
        );
    });

  withSources(about('preview', 'draw the coming week, with the hours saved', '[schedule]'))
    .option('--from <time>', 'draw the week that begins at this time', parsedMoment)
    .action(async (name: string | undefined, options: Sources & { from?: string }, command: Command) => {
      const session = await openSession(terminal, command);
      const { schedule } = await scheduleFrom(session, name, options);
      const [{ weekOf }, { drawWeek }] = await Promise.all([
        import('../../client/week.ts'),
        import('../show/week.ts'),
      ]);
      const week = await weekOf(schedule, options.from, (query) =>
        session.client.previewSchedule(schedule, query),
      );
      present(session, week.preview, () => drawWeek(colors, week));
    });

  listCommand(parent, 'list', 'list the schedules').action(async (_, command: Command) => {
    const session = await openSession(terminal, command);
    const items = await session.client.schedules();
    presentList(session, { items }, scheduleList(items));
  });

  about('show', 'show a schedule').action(async (name: string, _, command: Command) => {
    const session = await openSession(terminal, command);
    present(session, await session.client.schedule(name), (schedule) => scheduleDetails(colors, schedule));
  });

  about('delete', 'delete a schedule that nothing uses').action(async (name: string, _, command: Command) => {
    const session = await openSession(terminal, command);
    present(session, await session.client.deleteSchedule(name), () => `The schedule ${name} is deleted.`);
  });

  orSelected(
    patchCommand(
      parent,
      'attach',
      'put a deployment on a schedule, which first acts at its next start or stop time',
      '[name]',
    ),
  )
    .argument('[schedule]', 'the schedule’s name')
    .action((_, second: string | undefined, options: Selection, command: Command) => {
      // With a selector there is no deployment's name, so the schedule comes first.
      const schedule = selectionIn(options) ? (second ?? command.args.shift()) : second;
      if (!schedule) throw new UsageError('Name the deployment, and then the schedule.');
      return runPatch(terminal, command, { schedule }, (deployment) => {
        const { name, management } = deployment;
        if (management === 'observe')
          return `${name} is only observed, so it follows ${schedule} once you run: tenure manage ${name}`;
        return [`${name} follows ${schedule}.`, whatIsNext(deployment)].filter(Boolean).join(' Next: ');
      });
    });

  orSelected(patchCommand(parent, 'detach', 'take a deployment off its schedule', '[name]')).action(
    (_, __, command: Command) =>
      runPatch(terminal, command, { schedule: null }, ({ name }) => `${name} has no schedule.`),
  );
}
