import { type Command, Option } from 'commander';
import type { InstallationCheck } from '../../model/checkup.ts';
import { checkConsole } from '../console-check.ts';
import { Exit, exitCodes, UsageError } from '../exit.ts';
import type { Way } from '../login/flow.ts';
import { durationMs, inputPairs } from '../options.ts';
import { openSession, present, type Session } from '../session.ts';
import { endpointCheck, installationCheck } from '../show/checkup.ts';
import { paragraphs } from '../show/format.ts';
import type { Terminal } from '../terminal.ts';
import { testNotices } from '../test-notices.ts';
import type { TrialArguments } from '../trial/command.ts';

interface Options extends TrialArguments {
  placement?: string;
  trial?: string;
  survey?: boolean;
  notices?: boolean;
  config?: string;
  signIn?: Way;
}

export function addDoctor(program: Command, terminal: Terminal): void {
  program
    .command('doctor')
    .description('have the service check sign-in, its AWS account and its endpoints (administrators)')
    .argument('[endpoint...]', 'the endpoints to check (default: all endpoints, and the installation itself)')
    .addOption(
      new Option(
        '--placement <name>',
        'check this placement instead of the endpoint’s default one',
      ).conflicts('trial'),
    )
    .addOption(
      new Option('--survey', 'read every deployment that the account sees, and change nothing').conflicts(
        'trial',
      ),
    )
    .addOption(
      new Option('--notices', 'send a test notice on each channel').conflicts([
        'trial',
        'survey',
        'placement',
      ]),
    )
    .addOption(
      new Option(
        '--config <file>',
        'before a deploy, check this file’s provider, subnets and certificate',
      ).conflicts(['trial', 'survey', 'placement', 'notices']),
    )
    .addOption(
      new Option('--sign-in [way]', 'with --config, sign in once to check the token’s audience and claims')
        .choices(['browser', 'device-code'])
        .preset('browser'),
    )
    .option('--record <file>', 'save the traffic of a survey or a trial as HAR, without secrets or names')
    .option(
      '--trial <file>',
      'make real machines from this deployment file, try every action on them, and destroy them',
    )
    .option('--size <name>', 'the size that the trial resizes to (default: one more CPU)')
    .option('--input <name=value>', 'an input that the trial updates (repeatable)', inputPairs)
    .option('--run <action>', 'one of the platform’s own actions for the trial to run')
    .option('--report <file>', 'where the trial’s report goes', 'tenure-trial.json')
    .addOption(
      new Option('--timeout <duration>', 'the time limit for each step of the trial')
        .argParser(durationMs)
        .default(3_600_000, '1h'),
    )
    .action(async (names: string[], options: Options, command: Command) => {
      if (options.trial && names.length > 0)
        throw new UsageError('A trial runs on the endpoint that its file names.');
      if (options.record !== undefined && !options.trial && !options.survey)
        throw new UsageError('--record goes with --survey or --trial.');
      if (options.notices && names.length > 0) throw new UsageError('--notices takes no endpoint.');
      if (options.signIn && options.config === undefined)
        throw new UsageError('--sign-in goes with --config.');
      if (options.config !== undefined) {
        if (names.length > 0) throw new UsageError('--config takes no endpoint.');
        const { checkConfig } = await import('../preflight/command.ts');
        const { json = false } = command.optsWithGlobals<{ json?: boolean }>();
        return checkConfig(terminal, options.config, json, options.signIn);
      }
      const session = await openSession(terminal, command);
      if (options.notices) return testNotices(session);
      if (options.survey) {
        const { runSurvey } = await import('../survey/command.ts');
        return runSurvey(session, await endpointsAmong(session, names), options);
      }
      if (!options.trial) return checkEndpoints(session, names, options.placement);
      const { runTrial } = await import('../trial/command.ts');
      return runTrial(session, options.trial, options);
    });
}

async function endpointsAmong({ client }: Session, given: string[]): Promise<string[]> {
  return given.length > 0 ? given : (await client.endpoints()).map(({ name }) => name);
}

async function checkInstallation({ client }: Session): Promise<InstallationCheck> {
  const found = await client.checkInstallation();
  if (!found.consoleDomain) return found;
  const ofConsole = await checkConsole(`https://${found.consoleDomain}/`);
  return { ...found, ok: found.ok && ofConsole.status === 'passed', checks: [...found.checks, ofConsole] };
}

async function checkEndpoints(session: Session, given: string[], placement?: string): Promise<void> {
  const { client, terminal, json } = session;
  const installation = given.length === 0 ? await checkInstallation(session) : undefined;
  // Shown at once: what it has found may be what keeps the endpoints' checks from answering.
  if (installation && !json) terminal.print(`${installationCheck(terminal.colors, installation)}\n`);
  const names = await endpointsAmong(session, given);
  const items = await Promise.all(names.map((name) => client.checkEndpoint(name, placement)));
  present(session, { installation, items }, () =>
    paragraphs(...items.map((item) => endpointCheck(terminal.colors, item))),
  );
  if (installation?.ok === false || !items.every(({ ok }) => ok)) throw new Exit(exitCodes.failed);
}
