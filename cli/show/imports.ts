import { typeOf } from '../../files/terraform/address.ts';
import type { Handover } from '../../files/terraform/handover.ts';
import { platformOf } from '../../files/terraform/types.ts';
import type { Importable } from '../../model/import.ts';
import { listOf } from '../../model/wording.ts';
import type { Result } from '../import/items.ts';
import { type Colors, plain } from '../terminal.ts';
import { paragraphs, table } from './format.ts';

export function unmanagedTable(colors: Colors, items: Importable[]): string {
  if (items.length === 0) return 'There is nothing that Tenure does not manage.';
  const rows = items.map(({ name, kind, placement, platformId }) => [name, kind, placement, platformId]);
  return paragraphs(
    table(colors, ['name', 'kind', 'placement', 'platform id'], rows),
    'To import some, run this again with --import and their names or ids.',
  );
}

/** A state can have thousands of resources of other types, which `passedOverText` counts. */
export function itemTable(colors: Colors, items: Result[]): string | undefined {
  const rows = items
    .filter(({ address }) => !address || platformOf(typeOf(address)))
    .map(({ address, platformId, name, team, outcome, reason }) => [
      address ?? platformId,
      name,
      team,
      outcome,
      reason,
    ]);
  return rows.length > 0 ? table(colors, ['resource', 'as', 'team', 'outcome', 'why'], rows) : undefined;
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

export function notesText(items: Result[]): string {
  return items
    .flatMap(({ name, notes = [] }) => notes.map((note) => plain(`${name ?? ''}: ${note}`)))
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
  return paragraphs(
    'The platform does not say whether these were made for the deployment or are only used by it. A destroy deletes only\nwhat the import confirms as ours, with --owned ID or --own-all.',
    table(colors, ['deployment', 'on destroy', 'resource'], rows),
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
      `Only the commands will do for ${listOf(partlyMoved)}, since a block takes every instance.`,
    dependents.length > 0 &&
      'These stay in the state and depend on what leaves it. Give them fixed values or data sources.\nOne that is part of it, such as a vApp’s network, needs a terraform state rm too:',
    dependents
      .map(({ address, dependsOn }) => plain(`  ${address} needs ${dependsOn.join(', ')}`))
      .join('\n'),
    !isFromState &&
      'To see what stays in the state and depends on these, give the state itself to tenure import.',
  );
}
