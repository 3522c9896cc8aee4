import type { Command } from 'commander';
import { readOffering } from '../../files/spec.ts';
import { blaming } from '../blame.ts';
import { UsageError } from '../exit.ts';
import { listCommand, presentList } from '../listing.ts';
import { openSession, present } from '../session.ts';
import { offeringDetails, offeringList } from '../show/offerings.ts';
import { planTable } from '../show/plans.ts';
import type { Terminal } from '../terminal.ts';

interface Options {
  file?: string;
  dryRun?: boolean;
  reason?: string;
}

export function addOffering(program: Command, terminal: Terminal): void {
  const { colors } = terminal;
  const parent = program
    .command('offering')
    .description('publish deployment files with a few inputs to teams');
  const about = (verb: string, description: string) =>
    parent.command(verb).description(description).argument('<offering>', 'the offering’s name');
  const changing = (verb: string, description: string) =>
    about(verb, description)
      .option('--dry-run', 'show what would change')
      .option('--reason <text>', 'the reason, which goes in the offering’s history');

  changing(
    'set',
    'create or edit an offering; deployments that were made from it do not change (administrators)',
  )
    .option('--file <file>', 'the offering, in YAML or JSON')
    .action(async (name: string, { file, dryRun, reason }: Options, command: Command) => {
      if (!file) throw new UsageError('Give --file.');
      const source = readOffering(file, terminal.env);
      const session = await openSession(terminal, command);
      const { client } = session;
      await blaming(source, async () => {
        if (dryRun)
          present(session, await client.planPutOffering(name, source.value), (plan) =>
            planTable(colors, plan),
          );
        else
          present(session, await client.putOffering(name, source.value, { reason }), (saved) =>
            offeringDetails(colors, { ...saved, spec: undefined }),
          );
      });
    });

  listCommand(parent, 'list', 'list the offerings that your teams have').action(
    async (_, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.offerings();
      presentList(session, { items }, offeringList(items));
    },
  );

  about('show', 'show an offering and its inputs').action(async (name: string, _, command: Command) => {
    const session = await openSession(terminal, command);
    present(session, await session.client.offering(name), (offering) => offeringDetails(colors, offering));
  });

  changing('delete', 'delete an offering; deployments that were made from it stay (administrators)').action(
    async (name: string, { dryRun, reason }: Options, command: Command) => {
      const session = await openSession(terminal, command);
      const { client } = session;
      if (dryRun) present(session, await client.planDeleteOffering(name), (plan) => planTable(colors, plan));
      else
        present(
          session,
          await client.deleteOffering(name, { reason }),
          () => `The offering ${name} is deleted.`,
        );
    },
  );
}
