import type { Command } from 'commander';
import type { Importable } from '../../model/import.ts';
import { listOf, suggest } from '../../model/wording.ts';
import { UsageError } from '../exit.ts';
import { type ImportOptions, runImport, withImportOptions } from '../import/run.ts';
import { openSession, present } from '../session.ts';
import { unmanagedTable } from '../show/imports.ts';
import type { Terminal } from '../terminal.ts';

interface DiscoverOptions extends ImportOptions {
  placement?: string;
  import?: string[];
  importAll?: boolean;
}

export function addDiscover(program: Command, terminal: Terminal): void {
  withImportOptions(
    program.command('discover').description('list what an endpoint has that Tenure does not manage'),
  )
    .option('--placement <name>', 'only what is in this project, business group, VDC or resource group')
    .option('--import <names...>', 'import these, by name or platform id')
    .option('--import-all', 'import all that is listed')
    .action(async (options: DiscoverOptions, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.unmanaged(options.endpoint, options.placement);
      const picked = options.importAll ? items : options.import?.map((name) => pick(name, items));
      if (picked?.length)
        await runImport(session, { wishes: picked.map(({ platformId }) => ({ platformId })) }, options);
      else present(session, { items }, () => unmanagedTable(terminal.colors, items));
    });
}

function pick(wanted: string, items: Importable[]): Importable {
  const matches = items.filter(({ name, platformId }) =>
    [name, platformId].some((text) => text.toLowerCase() === wanted.toLowerCase()),
  );
  const [match, another] = matches;
  if (match && !another) return match;
  throw new UsageError(
    match
      ? `More than one is called "${wanted}". Use one of the ids ${listOf(matches.map(({ platformId }) => platformId))}.`
      : `Nothing that Tenure does not manage is called "${wanted}". ${suggest(
          wanted,
          items.map(({ name }) => name),
        )}`,
  );
}
