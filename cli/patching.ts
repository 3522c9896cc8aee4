// What the commands that change only the record have in common.
import type { Command } from 'commander';
import type { Deployment } from '../model/api.ts';
import type { DeploymentPatch } from '../model/spec.ts';
import { openSession, present } from './session.ts';
import { planTable } from './show/plans.ts';
import type { Terminal } from './terminal.ts';

export function patchCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument('<name>', 'the deployment')
    .option('--reason <text>', 'why, for the audit trail')
    .option('--if-match <version>', 'refuse if its settings have changed since show --json gave this version')
    .option('--dry-run', 'show what would change');
}

export async function runPatch(
  terminal: Terminal,
  command: Command,
  fields: DeploymentPatch,
  describe: (deployment: Deployment) => string,
): Promise<void> {
  const session = await openSession(terminal, command);
  const [name = ''] = command.args;
  const { dryRun, reason, ifMatch } = command.opts<{ dryRun?: boolean; reason?: string; ifMatch?: string }>();
  const patch = { ...fields, reason };
  if (dryRun)
    present(session, await session.client.planPatch(name, patch, { ifMatch }), (plan) =>
      planTable(terminal.colors, plan),
    );
  else present(session, await session.client.patch(name, patch, { ifMatch }), describe);
}
