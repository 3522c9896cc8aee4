import type { Command } from 'commander';
import { readSpec } from '../../files/spec.ts';
import type { DeploymentSpec } from '../../model/spec.ts';
import { blaming } from '../blame.ts';
import { openSession, present, type Session } from '../session.ts';
import { deploymentDetails } from '../show/deployments.ts';
import { operationResult, planTable } from '../show/operations.ts';
import type { Terminal } from '../terminal.ts';
import { awaitEnd, report, type WaitOptions, withWaiting } from '../waiting.ts';

interface ApplyOptions extends WaitOptions {
  recreate?: boolean;
}

export function addApply(program: Command, terminal: Terminal): void {
  withWaiting(program.command('apply').description('create the deployment that a file describes'))
    .argument('<file>', 'a deployment file, in YAML or JSON')
    .option('--recreate', 'create it even though this name was released, or destroyed by its lease')
    .action(async (file: string, options: ApplyOptions, command: Command) => {
      const source = readSpec(file, terminal.env);
      await blaming(source, async () => apply(await openSession(terminal, command), source.value, options));
    });
}

async function apply(session: Session, spec: DeploymentSpec, options: ApplyOptions): Promise<void> {
  const {
    client,
    terminal: { colors },
  } = session;
  const { recreate } = options;
  if (options.dryRun) {
    present(session, await client.planApply(spec, { recreate }), (plan) => planTable(colors, plan));
    return;
  }

  const answer = await client.apply(spec, { recreate });
  const ending = 'id' in answer ? await awaitEnd(session, answer, options) : undefined;
  if (ending && ending.operation.status !== 'succeeded') report(session, ending);

  const headline = ending
    ? operationResult(colors, ending.operation)
    : `${spec.name} was already made from this file. This is how it was last observed:`;
  present(
    session,
    await client.deployment(spec.name),
    (deployment) => `${headline}\n\n${deploymentDetails(colors, deployment)}`,
  );
}
