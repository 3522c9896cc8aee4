import type { Command } from 'commander';
import { actionCommand, runAction } from '../action.ts';
import { listCommand, presentList } from '../listing.ts';
import { openSession, present } from '../session.ts';
import type { Terminal } from '../terminal.ts';

export function addHook(program: Command, terminal: Terminal): void {
  const parent = program.command('hook').description('see hooks, and deal with one that has failed');

  listCommand(parent, 'list', 'list the hooks, with each webhook’s signing secret (administrators)').action(
    async (_, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.hooks();
      presentList(
        session,
        { items },
        {
          headings: ['hook', 'team', 'on', 'to', 'signing secret'],
          rows: items.map(({ name, team, on, to, signingSecret }) => [
            name,
            team,
            on.join(' '),
            to,
            signingSecret,
          ]),
          none: 'No hook is configured.',
        },
      );
    },
  );

  actionCommand(parent, 'run', 'make the hook calls about a deployment that have not yet succeeded').action(
    (_, __, command: Command) => runAction(terminal, command, { action: 'run-hooks' }),
  );

  parent
    .command('skip')
    .description(
      'skip a hook’s open calls about a deployment, or its next call if none is open (administrators)',
    )
    .argument('<name>', 'the deployment')
    .argument('<hook>', 'the hook’s name')
    .requiredOption('--reason <text>', 'the reason, which goes in the audit trail')
    .action(async (name: string, hook: string, { reason }: { reason: string }, command: Command) => {
      const session = await openSession(terminal, command);
      present(
        session,
        await session.client.skipHook(name, { hook, reason }),
        () => `The hook ${hook} is skipped for ${name}, this once.`,
      );
    });
}
