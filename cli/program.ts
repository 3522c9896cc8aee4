import { Command, CommanderError, Option } from 'commander';
import { ApiError } from '../client/index.ts';
import { InvalidFile } from '../files/text.ts';
import manifest from '../package.json' with { type: 'json' };
import { addApply } from './commands/apply.ts';
import { addDeploymentCommands } from './commands/deployment.ts';
import { addDiscover } from './commands/discover.ts';
import { addDisk } from './commands/disk.ts';
import { addDrift } from './commands/drift.ts';
import { addExport } from './commands/export.ts';
import { addHook } from './commands/hook.ts';
import { addImport } from './commands/import.ts';
import { addDoctor } from './commands/doctor.ts';
import { addInit } from './commands/init.ts';
import { addInputCommands } from './commands/inputs.ts';
import { addInspection } from './commands/inspect.ts';
import { addLease } from './commands/lease.ts';
import { addLogin } from './commands/login.ts';
import { addMachineCommands } from './commands/machine.ts';
import { addOffering } from './commands/offering.ts';
import { addOperationCommands } from './commands/operation.ts';
import { addPausing } from './commands/pause.ts';
import { addPower } from './commands/power.ts';
import { addReport } from './commands/report.ts';
import { addRollout } from './commands/rollout.ts';
import { addSchedule } from './commands/schedule.ts';
import { addSet } from './commands/set.ts';
import { addSnapshot } from './commands/snapshot.ts';
import { addTeamCommands } from './commands/team.ts';
import { Exit, exitCodes, UsageError } from './exit.ts';
import { addHosting } from './hosting/commands.ts';
import { explainIfNoRole, sayError } from './refusals.ts';
import { openSession } from './session.ts';
import type { Terminal } from './terminal.ts';

export function buildProgram(terminal: Terminal): Command {
  const program = new Command('tenure')
    .description('Runs virtual machines through their whole life.')
    .version(manifest.version)
    .option(
      '--url <address>',
      'the address of the Tenure service (default: TENURE_URL, a saved login, or a running tenure local)',
    )
    .option('--token <token>', 'a bearer token (default: TENURE_TOKEN)')
    .addOption(
      new Option('--auth <way>', 'how to authenticate; iam signs requests with your AWS credentials').choices(
        ['token', 'iam'],
      ),
    )
    .option('--json', 'print only the API’s JSON object on standard output')
    .option('--override <reason>', 'make the change even during a freeze (administrators)')
    .configureOutput({
      writeOut: (text) => terminal.out.write(text),
      writeErr: (text) => terminal.err.write(text),
    })
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  for (const add of [
    addApply,
    addInspection,
    addPower,
    addMachineCommands,
    addDisk,
    addSnapshot,
    addInputCommands,
    addDeploymentCommands,
    addDrift,
    addExport,
    addImport,
    addDiscover,
    addOffering,
    addLease,
    addSchedule,
    addPausing,
    addRollout,
    addHook,
    addOperationCommands,
    addTeamCommands,
    addReport,
    addSet,
    addLogin,
    addInit,
    addDoctor,
  ]) {
    add(program, terminal);
  }
  addHosting(program, terminal, (args) => run(args, terminal));
  return program;
}

/** Runs one command line, and answers with its exit code. */
export async function run(args: string[], terminal: Terminal): Promise<number> {
  const program = buildProgram(terminal);
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCodes.done;
  } catch (error) {
    if (error instanceof Exit) return error.code;
    if (error instanceof CommanderError) return error.exitCode === 0 ? exitCodes.done : exitCodes.usage;

    sayError(terminal, error, program.opts().json === true);
    if (error instanceof ApiError && ['not-found', 'forbidden'].includes(error.problem.code))
      await openSession(terminal, program).then(explainIfNoRole, () => undefined);
    return error instanceof UsageError || error instanceof InvalidFile ? exitCodes.usage : exitCodes.failed;
  }
}
