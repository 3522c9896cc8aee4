import type { Command } from 'commander';
import { ApiError } from '../../client/index.ts';
import type { Deployment } from '../../model/api.ts';
import { actionCommand, runAction } from '../action.ts';
import { Exit, exitCodes } from '../exit.ts';
import { listingCsv, withFormat } from '../listing.ts';
import { repeated } from '../options.ts';
import { type Selection, withSelectors } from '../selecting.ts';
import { openSession, present, type Session } from '../session.ts';
import { acceptance, lineOption, repair, type SettlingOptions } from '../settling.ts';
import { driftLines, driftReport } from '../show/drift.ts';
import type { Terminal } from '../terminal.ts';
import { awaitEnd } from '../waiting.ts';

/** Read afresh, unless that would mean waiting behind other work, or the caller may only look. */
async function afresh(session: Session, name: string): Promise<Deployment> {
  const { client } = session;
  const known = await client.deployment(name);
  if (known.queue.length > 0 || !known.actions.includes('refresh')) return known;
  const refresh = await client.act(name, { action: 'refresh' }).catch((error: unknown) => {
    if (!(error instanceof ApiError) || error.problem.code !== 'forbidden') throw error;
  });
  const { error } = refresh ? (await awaitEnd(session, refresh, {})).operation : {};
  if (error) throw new ApiError(error);
  return client.deployment(name);
}

export function addDrift(program: Command, terminal: Terminal): void {
  const parent = program.command('drift').description('see and settle what was changed outside Tenure');

  withSelectors(withFormat(parent.command('show', { isDefault: true })))
    .description(
      'read one deployment from its platform and show its drift, or list the known drift of all deployments',
    )
    .argument('[name]', 'the deployment')
    .option('--check', 'exit with 3 if there is any drift')
    .action(
      async (
        name: string | undefined,
        { check, tag, owner, team, endpoint }: Selection & { check?: boolean },
        command: Command,
      ) => {
        const session = await openSession(terminal, command);
        const all = name
          ? [await afresh(session, name)]
          : await session.client.deployments({ tag, owner, team, endpoint });
        const items = all.filter(
          ({ drift, strangers, stale }) => drift.length + strangers.length > 0 || stale,
        );
        if (session.csv) terminal.out.write(listingCsv(driftLines(items)));
        else present(session, name ? all[0] : { items }, () => driftReport(terminal.colors, items));
        if (check && items.some(({ drift }) => drift.length > 0)) throw new Exit(exitCodes.differences);
      },
    );

  actionCommand(
    parent,
    'accept',
    'record the machines’ present state as the desired state, and change nothing on the platform',
  )
    .addOption(lineOption())
    .option(
      '--adopt <name>',
      'take over a machine or a disk that someone else added to the deployment (repeatable)',
      repeated,
    )
    .action((_, options: SettlingOptions, command: Command) =>
      runAction(terminal, command, (session, name) => acceptance(session, name, options)),
    );

  actionCommand(
    parent,
    'repair',
    'change the machines back to their desired state, and restart them if necessary',
  )
    .addOption(lineOption())
    .option('--no-restart', 'refuse if a machine would have to restart')
    .option(
      '--allow-data-loss',
      'go ahead even if a missing machine or disk is made again empty, or a disk could be deleted',
    )
    .action((_, options: SettlingOptions, command: Command) =>
      runAction(
        terminal,
        command,
        (session, name) => repair(session, name, options),
        options.allowDataLoss ? 'Risk losing data of' : undefined,
      ),
    );
}
