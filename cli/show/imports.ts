import { typeOf } from '../../files/terraform/address.ts';
import type { Handover } from '../../files/terraform/handover.ts';
import { platformOf } from '../../files/terraform/types.ts';
import { importSettings } from '../../model/import.ts';
import { listOf } from '../../model/wording.ts';
import type { Result } from '../import/items.ts';
import type { Discovered } from '../import/sheet.ts';
import { type Colors, plain } from '../terminal.ts';
import { type Listing, paragraphs, table, withMoments } from './format.ts';

export function unmanagedList(items: Discovered[]): Listing {
  const day = (time: string | null) => time?.slice(0, 10);
  return {
    headings: [
      'name',
      'kind',
      'endpoint',
      'placement',
      'owner',
      'machines',
      'cpus',
      'memory mb',
      'disk gb',
      'power',
      'created',
      'platform lease',
      'platform id',
    ],
    rows: items.map((item) => [
      item.name,
      item.kind,
      item.endpoint,
      item.placement,
      item.owner,
      item.machines,
      item.cpus,
      item.memoryMb,
      item.sizeGb,
      item.power,
      day(item.createdAt),
      day(item.platformExpiresAt),
      item.platformId,
    ]),
    none: 'There is nothing that Tenure does not manage.',
    footer:
      'To import some, run this again with --import and their names or ids. For many, write a spreadsheet with --out FILE.',
  };
}

/** A state can have thousands of resources of other types, which `passedOverText` counts. */
export function itemTable(colors: Colors, items: Result[]): string | undefined {
  const rows = items
    .filter(({ address }) => !address || platformOf(typeOf(address)))
    .map((item) => [
      item.line,
      item.line ? null : (item.address ?? item.platformId),
      item.name,
      item.line && item.endpoint,
      item.team,
      item.owner,
      Object.entries(item.tags ?? {})
        .map((pair) => pair.join('='))
        .join(' '),
      item.lease?.term,
      item.schedule,
      item.management,
      item.outcome,
      item.reason,
    ]);
  const headings = ['line', 'resource', 'as', 'endpoint', ...importSettings, 'outcome', 'why'];
  return rows.length > 0 ? table(colors, headings, rows) : undefined;
}

export function passedOverText(items: Result[]): string | undefined {
  const types = items.flatMap(({ address }) =>
    address && !platformOf(typeOf(address)) ? typeOf(address) : [],
  );
  if (types.length === 0) return undefined;
  const lines = [...tally(types.toSorted())].map(([type, count]) => plain(`  ${type} (${count})`));
  return ['Skipped, because Tenure does not import these types. They stay in the state:', ...lines].join(
    '\n',
  );
}

/** A note that many share is said once. */
export function notesText(items: Result[]): string {
  const names = new Map<string, string[]>();
  for (const { name, notes = [] } of items)
    for (const note of notes)
      names
        .set(note, names.get(note) ?? [])
        .get(note)
        ?.push(name ?? '');
  return [...names]
    .map(([note, all]) => plain(`${all.length > 1 ? listOf(all, 3) : all.join()}: ${withMoments(note)}`))
    .join('\n');
}

function tally(words: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

export function summaryOf(items: Result[]): string {
  const counts = tally(items.map(({ outcome }) => outcome));
  const parts = [...counts].map(([outcome, count]) => `${count} ${outcome.replace('-', ' ')}`);
  return parts.length > 0 ? `${parts.join(', ')}.` : 'The file has no resources.';
}

export function ownershipText(colors: Colors, items: Result[]): string | undefined {
  const taken = items.filter(({ outcome }) => outcome !== 'skipped' && outcome !== 'failed');
  // Each of a deployment's lines has the same list.
  const deployments = [...new Map(taken.map((item) => [item.ownable?.join(), item])).values()];
  const rows = deployments.flatMap(({ name, ownable = [], owned = [] }) =>
    ownable.map((id) => [name, owned.some((given) => given.toLowerCase() === id) ? 'deleted' : 'kept', id]),
  );
  if (rows.length === 0) return undefined;
  const kept = rows.filter(([, fate]) => fate === 'kept').length;
  return paragraphs(
    'The platform does not say whether these were made for the deployment or are only used by it. A destroy deletes only\nwhat the import confirms as ours, with --owned ID or --own-all.',
    // A spreadsheet has a line for each deployment, and these would bury them.
    items.some(({ line }) => line)
      ? `Of ${rows.length} resources, ${kept} would be kept and ${rows.length - kept} deleted. --dry-run --json lists them.`
      : table(colors, ['deployment', 'on destroy', 'resource'], rows),
  );
}

export function handoverText(heading: string, handover: Handover, isFromState: boolean): string | undefined {
  const { commands, removedBlocks, partlyMoved, dependents } = handover;
  if (commands.length === 0) return undefined;
  const hasBlocks = removedBlocks.length > 0;
  return paragraphs(
    `${heading}. Take these resources out of the configuration and, before any apply, run:`,
    commands.join('\n'),
    hasBlocks && 'Or, with Terraform 1.7 or later, put these in their place and apply:',
    ...removedBlocks,
    hasBlocks &&
      partlyMoved.length > 0 &&
      `Use the commands for ${listOf(partlyMoved)}, because a removed block would remove all of a resource’s instances, and some ${isFromState ? 'stay' : 'may be missing from this list'}.`,
    dependents.length > 0 &&
      'These stay in the state and depend on what leaves it. Give them fixed values or data sources.\nOne that is part of it, such as a vApp’s network, needs a terraform state rm too:',
    dependents
      .map(({ address, dependsOn }) => plain(`  ${address} needs ${dependsOn.join(', ')}`))
      .join('\n'),
    !isFromState &&
      'To see what stays in the state and depends on these, give the state itself to tenure import.',
  );
}
