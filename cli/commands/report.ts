import type { Command } from 'commander';
import { usageSheet, wasteSheet } from '../../client/cost.ts';
import { Grouping } from '../../model/reports.ts';
import { listCommand, presentList } from '../listing.ts';
import { parsedBy, parsedMoment } from '../options.ts';
import { explainNone } from '../selecting.ts';
import { openSession } from '../session.ts';
import { moment } from '../show/format.ts';
import { usageListing, wasteListing } from '../show/reports.ts';
import type { Terminal } from '../terminal.ts';

interface Options {
  from?: string;
  to?: string;
  by?: string;
  team?: string;
}

export function addReport(program: Command, terminal: Terminal): void {
  const parent = program.command('report').description('show what things cost, and what is wasted');

  listCommand(parent, 'usage', 'show hours, cost and what schedules saved')
    .option(
      '--from <time>',
      'the start of the period, as a time or a date in UTC (default: the start of the month)',
      parsedMoment,
    )
    .option('--to <time>', 'the end of the period, which is not included (default: now)', parsedMoment)
    .option(
      '--by <what>',
      'group by team (the default), owner, deployment, endpoint or tag:KEY',
      parsedBy(Grouping),
    )
    .option('--team <name>', 'include only this team')
    .action(async ({ from, to, by, team }: Options, self: Command) => {
      const session = await openSession(terminal, self);
      const report = await session.client.usage({ from, to, by, team });
      const listing = usageListing(report);
      // A report ends now at the latest, which leaves nothing of a period that is still to come.
      if (report.from === report.to && from !== to)
        listing.none = `Nothing has been recorded, since ${moment(report.from)} is still to come.`;
      presentList(session, report, { ...listing, ...(session.csv && usageSheet([report])) });
      if (report.items.length === 0) await explainNone(session, { team });
    });

  listCommand(
    parent,
    'waste',
    'list what costs money and may be unused, each with a command that ends the waste',
  )
    .option('--team <name>', 'include only this team')
    .action(async ({ team }: Options, self: Command) => {
      const session = await openSession(terminal, self);
      const report = await session.client.waste({ team });
      const { items, unread } = report;
      presentList(session, report, { ...wasteListing(items), ...(session.csv && wasteSheet(items)) });
      for (const { endpoint, reason } of unread)
        terminal.say(`What is unmanaged on ${endpoint} is left out. ${reason}`);
      if (items.length === 0) await explainNone(session, { team });
    });
}
