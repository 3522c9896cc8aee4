import type { Command } from 'commander';
import { readDocument } from '../../files/document.ts';
import { RolloutRequest, type RolloutResumption } from '../../model/rollout.ts';
import { blaming } from '../blame.ts';
import { planIdOption } from '../confirming.ts';
import { listCommand, presentList } from '../listing.ts';
import { wholeNumber } from '../options.ts';
import { reportRollout } from '../rollout/follow.ts';
import { type BatchOptions, type StartOptions, startRollout, withBatches } from '../rollout/start.ts';
import { openSession, present } from '../session.ts';
import { rolloutDetails, rolloutList } from '../show/rollouts.ts';
import type { Terminal } from '../terminal.ts';
import { timeoutOption, type WaitOptions, withWaiting } from '../waiting.ts';

type FileOptions = StartOptions & BatchOptions & { expect?: number; reason?: string };

export function addRollout(program: Command, terminal: Terminal): void {
  const { colors } = terminal;
  const parent = program
    .command('rollout')
    .description('run actions over many deployments, a batch at a time');
  const about = (verb: string, description: string) =>
    parent.command(verb).description(description).argument('<id>', 'the rollout');
  const intervention = (verb: string, description: string) =>
    about(verb, description)
      .option('--reason <text>', 'the reason, which goes in the audit trail')
      .option('--no-wait', 'return as soon as the request is accepted')
      .addOption(timeoutOption());

  withBatches(withWaiting(parent.command('start').description('start the rollout that a file describes')))
    .argument('<file>', 'a rollout, in YAML or JSON; an option overrides the same setting in the file')
    .option(
      '--expect <count>',
      'refuse unless the rollout selects exactly this many deployments',
      wholeNumber,
    )
    .option('-y, --yes', 'do not ask before losing data')
    .addOption(planIdOption())
    .option('--reason <text>', 'the reason, which goes in the audit trail')
    .option(
      '--idempotency-key <key>',
      'a key of your choice; a second command with the same key gets the first one’s operation',
    )
    .action(async (file: string, options: FileOptions, command: Command) => {
      const { batch: batchSize, pause, maxFailures, startAt, maxDelay, expect, reason } = options;
      const given = Object.entries({ batchSize, pause, maxFailures, startAt, maxDelay, expect, reason });
      const written = readDocument(file, RolloutRequest.partial({ batchSize: true }), terminal.env);
      const source = written.refine(RolloutRequest, {
        ...written.value,
        ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
      });
      const session = await openSession(terminal, command);
      await blaming(source, () => startRollout(session, source.value, options));
    });

  listCommand(parent, 'list', 'list rollouts, the newest first')
    .option('--limit <count>', 'the most to list', wholeNumber, 20)
    .action(async ({ limit }: { limit: number }, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.rollouts({ most: limit });
      presentList(session, { items }, rolloutList(items));
    });

  about('show', 'show a rollout, with a line for each deployment').action(
    async (id: string, _, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, await session.client.rollout(id), (rollout) => rolloutDetails(colors, rollout));
    },
  );

  about('wait', 'watch a rollout until it ends')
    .addOption(timeoutOption())
    .action(async (id: string, options: WaitOptions, command: Command) => {
      const session = await openSession(terminal, command);
      await reportRollout(session, await session.client.rollout(id), options);
    });

  intervention('cancel', 'cancel a rollout; operations that have begun run to their end').action(
    async (id: string, { reason, ...options }: WaitOptions & { reason?: string }, command: Command) => {
      const session = await openSession(terminal, command);
      await reportRollout(session, await session.client.cancelRollout(id, { reason }), options, 'cancelled');
    },
  );

  intervention('resume', 'continue a rollout with the deployments that it has not finished')
    .option('--retry-failed', 'also retry the deployments that failed, from the step that failed')
    .action(
      async (
        id: string,
        { reason, retryFailed, ...options }: WaitOptions & RolloutResumption,
        command: Command,
      ) => {
        const session = await openSession(terminal, command);
        await reportRollout(
          session,
          await session.client.resumeRollout(id, { reason, retryFailed }),
          options,
        );
      },
    );
}
