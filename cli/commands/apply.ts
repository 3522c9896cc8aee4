import type { Command } from 'commander';
import pLimit from 'p-limit';
import type { ApplyOptions } from '../../client/index.ts';
import { readSpecs } from '../../files/spec.ts';
import type { Operation } from '../../model/api.ts';
import { unlessPlanChanged } from '../confirming.ts';
import { requireTerminal, requireYes } from '../consent.ts';
import { Exit, exitCodes, UsageError } from '../exit.ts';
import type { Replan } from '../new-plan.ts';
import { orphansAmong, orphansText } from '../orphans.ts';
import {
  about,
  AT_A_TIME,
  driftText,
  planAll,
  type Planned,
  plansAsJson,
  plansText,
  type SpecFile,
} from '../planning.ts';
import { renewLeases } from '../renewing-leases.ts';
import { type Selection, selectionIn, withSelectors } from '../selecting.ts';
import { findDeployment, openSession, present, type Session } from '../session.ts';
import { deploymentDetails } from '../show/deployments.ts';
import { paragraphs } from '../show/format.ts';
import { operationResult } from '../show/operations.ts';
import type { Terminal } from '../terminal.ts';
import {
  awaitAll,
  awaitEnd,
  noteRefusal,
  type Refused,
  report,
  type WaitOptions,
  withWaiting,
} from '../waiting.ts';

type Options = WaitOptions &
  ApplyOptions &
  Selection & { orphans?: boolean; yes?: boolean; check?: boolean; renewLease?: boolean };

export function addApply(program: Command, terminal: Terminal): void {
  const onFiles = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .argument('<files...>', 'deployment files in YAML or JSON, or folders of them')
      .option(
        '--recreate',
        'create the deployment even if an earlier one of this name was released, or destroyed by its lease',
      );

  withSelectors(
    onFiles('plan', 'read the platform, and show what applying files would change'),
    'look for orphans among those',
  )
    .option('--orphans', 'also list the orphans, which are the deployments that none of the files describes')
    .option('--check', 'exit with 3 if applying the files would change anything')
    .action(async (paths: string[], options: Options, command: Command) => {
      // The file that has gone may have been its folder's last.
      const sources = readSpecs(paths, terminal.env, { mayBeEmpty: !!orphansSought(options) });
      await showPlans(await openSession(terminal, command), sources, options);
    });

  withWaiting(onFiles('apply', 'create or change deployments to match their files'))
    .option('--plan-id <id>', 'make only the changes in this plan, whose id tenure plan prints')
    .option('--reason <text>', 'the reason, which goes in the audit trail')
    .option(
      '--renew-lease',
      'first extend an existing deployment’s lease to the file’s whole term, counted from now',
    )
    .option('--allow-restart', 'do not ask before restarting a machine')
    .option('--allow-data-loss', 'do not ask before deleting a machine or a disk')
    .option('-y, --yes', 'the same as --allow-restart with --allow-data-loss')
    .action(async (paths: string[], options: Options, command: Command) => {
      const sources = readSpecs(paths, terminal.env);
      if (options.planId && sources.length > 1) throw new UsageError('--plan-id is for one deployment.');
      const session = await openSession(terminal, command);
      if (options.renewLease) await renewLeases(session, sources, options);
      await (options.dryRun ? showPlans : apply)(session, sources, options);
    });
}

function orphansSought(options: Options): Selection | undefined {
  return selectionIn(options) ?? (options.orphans ? {} : undefined);
}

async function showPlans(session: Session, sources: SpecFile[], options: Options): Promise<void> {
  const { colors } = session.terminal;
  const planned = await planAll(session, sources, options.recreate);
  const selection = orphansSought(options);
  const orphans = selection && (await orphansAmong(session, selection, sources));
  present(session, { ...plansAsJson(planned), orphans: orphans?.map(({ name }) => name) }, () =>
    paragraphs(plansText(colors, planned), orphans && orphansText(colors, orphans)),
  );
  const differs = planned.some(({ plan }) => plan.changes.length > 0) || orphans?.length;
  if (options.check && differs) throw new Exit(exitCodes.differences);
}

/** All are planned before any is applied, so that one wrong file changes nothing. */
async function apply(session: Session, sources: SpecFile[], options: Options): Promise<void> {
  const { client, terminal } = session;
  const [only] = sources.length === 1 ? sources : [];
  // A deployment that is new has nothing to lose, and its plan would only repeat its file.
  const planned =
    only && !(await exists(session, only.value.name))
      ? []
      : await planAll(session, sources, options.recreate);
  const consent = await obtainConsent(session, planned, options);
  const submit = (source: SpecFile) => {
    const planId = options.planId ?? planned.find((each) => each.source === source)?.plan.planId;
    const { recreate, reason } = options;
    return about(source, (spec) => client.apply(spec, { recreate, reason, planId, ...consent }));
  };
  const replanOf = ({ value }: SpecFile): Replan => ({
    read: () => client.planApply(value, { recreate: options.recreate }),
  });
  if (only) {
    const answer = await unlessPlanChanged(session, submit(only), replanOf(only));
    return finish(session, only.value.name, answer, options, replanOf(only));
  }

  const [accepted, refused]: [Operation[], Refused[]] = [[], []];
  await pLimit(AT_A_TIME).map(sources, async (source) => {
    try {
      const answer = await submit(source);
      if ('id' in answer) accepted.push(answer);
    } catch (error) {
      refused.push(await noteRefusal(session, source.value.name, error, replanOf(source)));
    }
  });
  if (accepted.length + refused.length === 0 && !session.json)
    terminal.print(paragraphs('Nothing had to change.', driftText(terminal.colors, planned)));
  return awaitAll(session, accepted, refused, options, (name) => {
    const source = sources.find(({ value }) => value.name === name);
    return source && replanOf(source);
  });
}

async function exists(session: Session, name: string): Promise<boolean> {
  const deployment = await findDeployment(session, name);
  return deployment !== undefined && deployment.status !== 'destroyed' && deployment.status !== 'released';
}

/** Consent covers what the plans showed, and no more. */
async function obtainConsent({ terminal }: Session, planned: Planned[], options: Options) {
  const changes = planned.flatMap(({ plan }) => plan.changes);
  const allowRestart = changes.some(({ restarts }) => restarts);
  const allowDataLoss = changes.some(({ losesData }) => losesData);
  if (changes.length > 0) terminal.say(`${plansText(terminal.colors, planned)}\n`);

  const lacking = [
    allowRestart && !options.allowRestart && '--allow-restart',
    allowDataLoss && !options.allowDataLoss && '--allow-data-loss',
  ].filter(Boolean);
  if (lacking.length > 0 && !options.yes) {
    requireTerminal(terminal, `${lacking.join(' and ')}, or --yes`);
    await requireYes(terminal, 'Make these changes?');
  }
  return { allowRestart, allowDataLoss };
}

async function finish(
  session: Session,
  name: string,
  answer: Operation | { changes: [] },
  options: Options,
  replan: Replan,
): Promise<void> {
  const { colors } = session.terminal;
  const ending = 'id' in answer ? await awaitEnd(session, answer, options) : undefined;
  if (ending && ending.operation.status !== 'succeeded') return report(session, ending, replan);

  const headline = ending
    ? operationResult(colors, ending.operation)
    : `${name} is as its file says. Nothing had to change.`;
  present(
    session,
    await session.client.deployment(name),
    (deployment) => `${headline}\n\n${deploymentDetails(colors, deployment)}`,
  );
}
