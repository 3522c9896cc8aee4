import type { Command } from 'commander';
import { readImportFile } from '../../files/import.ts';
import { type ImportOptions, runImport, withImportOptions } from '../import/run.ts';
import { openSession } from '../session.ts';
import type { Terminal } from '../terminal.ts';

export function addImport(program: Command, terminal: Terminal): void {
  withImportOptions(
    program.command('import').description('take over what is in a spreadsheet or a Terraform state'),
    'import only from this endpoint; required for a Terraform state',
  )
    .argument(
      '<file>',
      'the CSV that discover wrote, a state, the output of terraform show -json, or the edited output of --dry-run --json',
    )
    .option(
      '--include-unlisted',
      'also take machines and disks that share a deployment with those in the file',
    )
    .action(async (file: string, options: ImportOptions, command: Command) => {
      const source = readImportFile(file);
      await runImport(await openSession(terminal, command), source, options);
    });
}
