// Picking deployments by what they have in common, in place of a name.
import { type Command, InvalidArgumentError } from 'commander';
import type { Deployment } from '../model/api.ts';
import { Name, Text } from '../model/fields.ts';
import { countOf, listOf } from '../model/wording.ts';
import { parsedBy, tagPairs, wholeNumber } from './options.ts';
import type { Session } from './session.ts';

/** All that is given must match. */
export interface Selection {
  tag?: string[];
  owner?: string;
  team?: string;
  endpoint?: string;
}

export const SELECTORS = '--tag, --owner, --team or --endpoint';
export const NONE_SELECTED = 'No deployment matches.';

/** An empty value is refused, since an unset variable in a script would otherwise select everything. */
const readers = { owner: parsedBy(Text), team: parsedBy(Name), endpoint: parsedBy(Name) };

/** `which` begins each option's help, such as "only those". */
export function withSelectors(command: Command, which = 'only those'): Command {
  return command
    .option('--tag <key=value>', `${which} with this tag (repeatable)`, tagPairs)
    .option('--owner <who>', `${which} with this owner`, readers.owner)
    .option('--team <name>', `${which} of this team`, readers.team)
    .option('--endpoint <name>', `${which} on this endpoint`, readers.endpoint);
}

export function withExpect(command: Command): Command {
  return command.option('--expect <count>', 'refuse unless exactly this many are selected', wholeNumber);
}

/** For a command that changes one deployment, or all that are selected. */
export function orSelected(command: Command): Command {
  return withExpect(withSelectors(command, 'in place of a name: all deployments'));
}

/** Reads --where, for a command on which the usual options are the new values. */
export function wherePairs(pair: string, earlier: Selection = {}): Selection {
  const [, field, value = ''] = /^(?:(owner|team|endpoint)=|tag[:=](?=[^=]+=))(.*)$/s.exec(pair) ?? [];
  if (!field && value) return { ...earlier, tag: tagPairs(value, earlier.tag) };
  if (!field) throw new InvalidArgumentError('Give owner=WHO, team=NAME, endpoint=NAME or tag:KEY=VALUE.');
  if (field in earlier) throw new InvalidArgumentError(`All must match, and a deployment has one ${field}.`);
  return { ...earlier, [field]: readers[field as keyof typeof readers](value) };
}

/** Nothing, if no selector was given. */
export function selectionIn({ tag, owner, team, endpoint }: Selection): Selection | undefined {
  return (tag ?? owner ?? team ?? endpoint) ? { tag, owner, team, endpoint } : undefined;
}

export async function select(
  { client }: Session,
  selection: Selection,
  expect?: number,
): Promise<Deployment[]> {
  const selected = await client.deployments(selection);
  if (expect === undefined || expect === selected.length) return selected;
  const names = listOf(selected.map(({ name }) => name));
  throw new Error(
    `This selects ${countOf(selected.length, 'deployment')} (${names}), not ${expect}. Nothing was changed.`,
  );
}
