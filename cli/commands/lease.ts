import type { Command } from 'commander';
import type { Deployment } from '../../model/api.ts';
import { Duration, Term } from '../../model/duration.ts';
import { LeaseGrant } from '../../model/lease.ts';
import { actionCommand, runAction } from '../action.ts';
import { UsageError } from '../exit.ts';
import { parsedBy, parsedMoment } from '../options.ts';
import { patchCommand, runPatch } from '../patching.ts';
import { moment } from '../show/format.ts';
import type { Terminal } from '../terminal.ts';

function leaseEnd({ name, lease: { expiresAt } }: Deployment): string {
  return expiresAt ? `The lease of ${name} ends ${moment(expiresAt)}.` : `${name} has no lease.`;
}

export function addLease(program: Command, terminal: Terminal): void {
  const parent = program.command('lease').description('extend and set leases');

  actionCommand(parent, 'extend', 'move a lease’s end, and revive a deployment that has expired')
    .option('--by <duration>', 'extend the lease by this long, such as 7d', parsedBy(Term))
    .option(
      '--until <time>',
      'extend the lease to this time, such as 2030-01-31 or 2030-01-31T18:00:00Z',
      parsedMoment,
    )
    .option('--term <duration>', 'extend the lease so that it has at least this long left', parsedBy(Term))
    .action((_, { by, until, term }: { by?: string; until?: string; term?: string }, command: Command) => {
      if ([by, until, term].filter(Boolean).length !== 1)
        throw new UsageError('Give exactly one of --by, --until and --term.');
      return runAction(terminal, command, { action: 'extend-lease', by, until, term }, undefined, leaseEnd);
    });

  actionCommand(parent, 'renew', 'renew the platform’s own lease now').action((_, __, command: Command) =>
    runAction(terminal, command, { action: 'renew-lease' }),
  );

  patchCommand(
    parent,
    'set',
    'give a deployment a new lease that starts now, or take its lease away (administrators)',
  )
    .argument('<term>', 'the length of the lease, such as 30d, or never for no lease')
    .option(
      '--grace <duration>',
      'the time from the lease’s end to the destroy (default: the lease policy’s)',
      parsedBy(Duration),
    )
    .action((_, term: string, { grace }: { grace?: string }, command: Command) => {
      const { data: lease, error } = LeaseGrant.safeParse(term);
      if (error) throw new UsageError(error.issues[0]?.message);
      return runPatch(terminal, command, { lease: lease && { ...lease, grace } }, leaseEnd);
    });
}
