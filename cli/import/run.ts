// What `tenure import` and `tenure discover --import` share: preview, ask, import, and say what is left to do.
import { type Command, Option } from 'commander';
import { ApiError } from '../../client/index.ts';
import { handoverOf } from '../../files/terraform/handover.ts';
import type { ImportFile, Wish } from '../../files/wish.ts';
import type { Operation } from '../../model/api.ts';
import { Management } from '../../model/drift.ts';
import { Term } from '../../model/duration.ts';
import { Name, Text } from '../../model/fields.ts';
import { countOf } from '../../model/wording.ts';
import { requireTerminal, requireYes } from '../consent.ts';
import { Exit, exitCodes } from '../exit.ts';
import { parsedBy, repeated } from '../options.ts';
import { present, type Session } from '../session.ts';
import { paragraphs } from '../show/format.ts';
import {
  handoverText,
  itemTable,
  notesText,
  ownershipText,
  passedOverText,
  summaryOf,
} from '../show/imports.ts';
import { explained } from '../show/problems.ts';
import { plain } from '../terminal.ts';
import { awaitEnd, type WaitOptions, withWaiting } from '../waiting.ts';
import { withEndpoints } from './endpoints.ts';
import type { Choices } from './groups.ts';
import type { Result } from './items.ts';
import { type Preview, preview, withProgress } from './preview.ts';
import { patiently } from './throttling.ts';

export interface ImportOptions extends Choices, WaitOptions {
  endpoint?: string;
  yes?: boolean;
}

/** `endpointHelp` differs, since only a file can be a Terraform state. */
export function withImportOptions(command: Command, endpointHelp: string): Command {
  return withWaiting(command)
    .option('--endpoint <name>', endpointHelp)
    .option('--team <name>', 'the team to import into, unless a file names one', parsedBy(Name))
    .option(
      '--owner <who>',
      'the owner to import with, unless a file names one (default: the owner on the platform)',
      parsedBy(Text),
    )
    .option(
      '--lease <term>',
      'the lease to import with, such as 90d, unless a file gives one (default: no lease)',
      (term) => ({
        term: parsedBy(Term)(term),
      }),
    )
    .option('--schedule <name>', 'the schedule to import with, unless a file names one', parsedBy(Name))
    .addOption(
      new Option(
        '--management <how>',
        'full lets Tenure change what it imports, and lets leases and schedules act; the default, observe, only watches',
      ).choices(Management.options),
    )
    .option(
      '--owned <id>',
      'on Azure, confirm that a destroy may delete this resource (repeatable)',
      repeated,
    )
    .option(
      '--own-all',
      'on Azure, confirm that a destroy may delete every resource that the preview lists as in doubt',
    )
    .option('-y, --yes', 'do not ask after the preview');
}

export async function runImport(
  session: Session,
  { wishes, state, doubts = [] }: ImportFile,
  options: ImportOptions,
): Promise<void> {
  const { terminal } = session;
  const { colors } = terminal;
  const seen = await preview(session, await withEndpoints(session, wishes, options.endpoint), options);
  const allDoubts = [...doubts, ...seen.doubts];
  const foreseen = [...seen.items.values()];
  const overview = (items: Result[]) =>
    paragraphs(
      itemTable(colors, items),
      passedOverText(items),
      notesText(items),
      ownershipText(colors, items),
      allDoubts.map(plain).join('\n'),
      summaryOf(items),
    );
  const handoverFor = (items: Result[], ...outcomes: Result['outcome'][]) =>
    handoverOf(
      items.flatMap(({ address, outcome }) => (address && outcomes.includes(outcome) ? address : [])),
      state,
    );

  if (session.json) for (const doubt of allDoubts) terminal.say(plain(doubt));
  if (options.dryRun) {
    const handover = handoverFor(foreseen, 'importable', 'already-managed');
    present(session, { items: foreseen }, ({ items }) =>
      paragraphs(
        overview(items),
        handoverText('After the import, make Terraform let go', handover, state !== undefined),
        'Nothing was changed.',
      ),
    );
    if (foreseen.some(({ outcome }) => outcome === 'importable' || outcome === 'already-managed')) return;
    throw new Exit(exitCodes.failed);
  }
  if ((terminal.ask ?? seen.stopsMachines) && !options.yes && seen.imports.length > 0) {
    terminal.say(`${overview(foreseen)}\n`);
    requireTerminal(terminal, '--yes');
    const effect = seen.stopsMachines
      ? 'Leases and schedules will stop machines, as noted above.'
      : 'Nothing changes on the platform.';
    await requireYes(terminal, `Make ${countOf(seen.imports.length, 'import')}? ${effect}`);
  }

  const items = await carryOut(session, seen, options);
  const terraform = handoverFor(items, 'imported', 'already-managed');
  present(session, { items, terraform }, () =>
    paragraphs(
      overview(items),
      handoverText('Now make Terraform let go', terraform, state !== undefined),
      items.some(({ outcome, management }) => outcome === 'imported' && management !== 'full') &&
        'Tenure only observes a deployment until you run: tenure manage NAME',
      items.some(({ outcome }) => outcome === 'failed') &&
        'Run this again to retry what failed. What was imported is left as it is.',
    ),
  );
  throw new Exit(exitCodeOf(items, seen, options));
}

/** All are submitted before any is waited for, and one that is refused does not stop the others. */
async function carryOut(
  session: Session,
  { items, imports }: Preview,
  options: WaitOptions,
): Promise<Result[]> {
  const news = new Map<Wish, Partial<Result>>();
  const accepted: { operation: Operation; wishes: Wish[] }[] = [];
  await withProgress(session, 'Asked for', imports, async ({ spec, wishes }) => {
    try {
      accepted.push({ operation: await patiently(session, () => session.client.import(spec)), wishes });
    } catch (error) {
      if (!(error instanceof ApiError) || error.problem.status === 401) throw error;
      for (const wish of wishes) news.set(wish, { outcome: 'failed', reason: explained(error.problem) });
    }
  });

  const deadline = Date.now() + (options.timeout ?? Infinity);
  for (const [index, { operation, wishes }] of accepted.entries()) {
    const latest = await session.client.operation(operation.id);
    const { id, done, error } = (
      await awaitEnd(session, latest, { ...options, timeout: deadline - Date.now() })
    ).operation;
    const outcome = error ? 'failed' : done ? 'imported' : 'importing';
    if (accepted.length > 1)
      session.terminal.say(`[${index + 1}/${accepted.length}] ${operation.deployment}: ${outcome}`);
    for (const wish of wishes)
      news.set(wish, { outcome, reason: error && explained(error), operationId: id });
  }
  return [...items].map(([wish, item]) => ({ ...item, ...news.get(wish) }));
}

/** A state can outlive some of its machines, so what was not found fails the command only if nothing else was there. */
function exitCodeOf(items: Result[], { hasRefusals }: Preview, { wait = true }: WaitOptions): number {
  const some = (...outcomes: Result['outcome'][]) => items.some(({ outcome }) => outcomes.includes(outcome));
  if (hasRefusals || some('failed') || !some('imported', 'importing', 'already-managed'))
    return exitCodes.failed;
  return wait && some('importing') ? exitCodes.stillRunning : exitCodes.done;
}
