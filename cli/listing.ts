// What every list has in common: a table for people, CSV for a spreadsheet, and the API's object for a program.
import { type Command, Option } from 'commander';
import { csvOf } from '../client/csv.ts';
import { UsageError } from './exit.ts';
import { present, type Session } from './session.ts';
import { type Listing, listingText } from './show/format.ts';
import { plain } from './terminal.ts';

export function withFormat(command: Command): Command {
  return command
    .addOption(
      new Option('--format <format>', 'how to print the list; use csv for a spreadsheet').choices([
        'table',
        'csv',
      ]),
    )
    .hook('preAction', (self) => {
      const { format, json } = self.optsWithGlobals<{ format?: string; json?: boolean }>();
      if (format && json) throw new UsageError('Give either --format or --json.');
    });
}

export function listCommand(parent: Command, name: string, description: string): Command {
  return withFormat(parent.command(name).description(description));
}

/** `value` is what --json prints. */
export function presentList(session: Session, value: unknown, listing: Listing): void {
  const { terminal, csv } = session;
  if (csv) terminal.out.write(listingCsv(listing));
  else present(session, value, () => listingText(terminal.colors, listing));
}

/** Unlike the table, it has every column whatever the rows hold. */
export function listingCsv({ headings, rows }: Pick<Listing, 'headings' | 'rows'>): string {
  return csvOf(
    headings,
    rows.map((row) => row.map((cell) => (typeof cell === 'string' ? plain(cell) : cell))),
  );
}
