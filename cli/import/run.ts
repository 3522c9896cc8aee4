// What `tenure import` and `tenure discover --import` share: preview, ask, import, and say what is left to do.
import type { Command } from 'commander';
import pLimit from 'p-limit';
import type { ImportFile, Wish } from '../../files/import.ts';
import { handoverOf } from '../../files/terraform/handover.ts';
import type { EndpointSummary, Operation } from '../../model/api.ts';
import { Name } from '../../model/fields.ts';
import { countOf, suggest } from '../../model/wording.ts';
import { requireYes } from '../consent.ts';
import { Exit, exitCodes, UsageError } from '../exit.ts';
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
import { awaitEnd, type WaitOptions, withWaiting } from '../waiting.ts';
import type { Choices } from './groups.ts';
import type { Result } from './items.ts';
import { type Preview, preview, refusalIn, REQUESTS_AT_A_TIME } from './preview.ts';

export interface ImportOptions extends Choices, WaitOptions {
  endpoint: string;
  yes?: boolean;
}

export function withImportOptions(command: Command): Command {
  return withWaiting(command)
    .requiredOption('--endpoint <name>', 'the endpoint that has them')
    .option('--team <name>', 'the team that gets them', parsedBy(Name))
    .option('--owned <id>', 'a resource in doubt that is ours to delete (repeatable)', repeated)
    .option('--own-all', 'all that is in doubt is ours to delete')
    .option('-y, --yes', 'do not ask after the preview');
}

export async function requireEndpoint({ client }: Session, name: string): Promise<EndpointSummary> {
  const endpoints = await client.endpoints();
  const endpoint = endpoints.find((candidate) => candidate.name === name);
  if (endpoint) return endpoint;
  throw new UsageError(
    `There is no endpoint "${name}". ${suggest(
      name,
      endpoints.map((other) => other.name),
    )}`,
  );
}

export async function runImport(
  session: Session,
  { wishes, state }: ImportFile,
  options: ImportOptions,
): Promise<void> {
  const { client, terminal } = session;
  const { colors } = terminal;
  const seen = await preview(client, await requireEndpoint(session, options.endpoint), wishes, options);
  const foreseen = [...seen.items.values()];
  const overview = (items: Result[]) =>
    paragraphs(
      itemTable(colors, items),
      passedOverText(items),
      notesText(items),
      ownershipText(colors, items),
      summaryOf(items),
    );
  const handoverFor = (items: Result[], ...outcomes: Result['outcome'][]) =>
    handoverOf(
      items.flatMap(({ address, outcome }) => (address && outcomes.includes(outcome) ? address : [])),
      state,
    );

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
  if (terminal.ask && !options.yes && seen.imports.length > 0) {
    terminal.say(`${overview(foreseen)}\n`);
    await requireYes(
      terminal,
      `Make ${countOf(seen.imports.length, 'import')}? Nothing changes on the platform.`,
    );
  }

  const items = await carryOut(session, seen, options);
  const terraform = handoverFor(items, 'imported', 'already-managed');
  present(session, { items, terraform }, () =>
    paragraphs(
      overview(items),
      handoverText('Now make Terraform let go', terraform, state !== undefined),
      items.some(({ outcome }) => outcome === 'imported') &&
        'Tenure only observes a deployment until you run: tenure manage NAME',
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
  await pLimit(REQUESTS_AT_A_TIME).map(imports, async ({ spec, wishes }) => {
    try {
      accepted.push({ operation: await session.client.import(spec), wishes });
    } catch (error) {
      const reason = explained(refusalIn(error));
      for (const wish of wishes) news.set(wish, { outcome: 'failed', reason });
    }
  });

  const deadline = Date.now() + (options.timeout ?? Infinity);
  for (const { operation, wishes } of accepted) {
    const latest = await session.client.operation(operation.id);
    const { id, done, error } = (
      await awaitEnd(session, latest, { ...options, timeout: deadline - Date.now() })
    ).operation;
    const outcome = error ? 'failed' : done ? 'imported' : 'importing';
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
