// Picking deployments by what they have in common, in place of a name.
import { type Command, InvalidArgumentError } from 'commander';
import { ApiError } from '../client/index.ts';
import type { Deployment } from '../model/api.ts';
import { Name, Text } from '../model/fields.ts';
import { countOf, listOf } from '../model/wording.ts';
import { UsageError } from './exit.ts';
import { noSuchEndpoint } from './import/endpoints.ts';
import { parsedBy, tagPairs, wholeNumber } from './options.ts';
import { explainIfNoRole } from './refusals.ts';
import type { Session } from './session.ts';
import { plain } from './terminal.ts';

/** All that is given must match. */
export interface Selection {
  tag?: string[];
  owner?: string;
  team?: string;
  endpoint?: string;
}

export const SELECTORS = '--tag, --owner, --team or --endpoint';
export const NONE_SELECTED = 'No deployment matches.';

const schemas = { owner: Text, team: Name, endpoint: Name };
type Field = keyof typeof schemas;

/**
 * An empty value is refused, since an unset variable in a script would otherwise select everything. So is a second
 * value, which would otherwise replace the first.
 */
function readerOf(field: Field) {
  return (text: string, earlier?: string): string => {
    if (earlier !== undefined && earlier !== text)
      throw new InvalidArgumentError(
        `Give only one ${field}: a deployment has just one, and must match every selector.`,
      );
    return parsedBy(schemas[field])(text);
  };
}

/** `which` begins each option's help, such as "only those". */
export function withSelectors(command: Command, which = 'only the deployments'): Command {
  return command
    .option('--tag <key=value>', `${which} with this tag (repeatable)`, tagPairs)
    .option('--owner <who>', `${which} with this owner`, readerOf('owner'))
    .option('--team <name>', `${which} of this team`, readerOf('team'))
    .option('--endpoint <name>', `${which} on this endpoint`, readerOf('endpoint'));
}

export function withExpect(command: Command): Command {
  return command.option(
    '--expect <count>',
    'refuse unless exactly this many deployments are selected',
    wholeNumber,
  );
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
  return { ...earlier, [field]: readerOf(field as Field)(value, earlier[field as Field]) };
}

/** Nothing, if no selector was given. */
export function selectionIn({ tag, owner, team, endpoint }: Selection): Selection | undefined {
  return (tag ?? owner ?? team ?? endpoint) ? { tag, owner, team, endpoint } : undefined;
}

/** Why an answer may be empty. It is asked only then, since a record can name what has left the configuration. */
async function misspeltIn({ client }: Session, { team, endpoint }: Selection): Promise<string | undefined> {
  const endpoints = endpoint ? await client.endpoints() : [];
  if (endpoint && !endpoints.some(({ name }) => name === endpoint))
    return noSuchEndpoint(endpoints, endpoint);
  try {
    if (team) await client.team(team);
    return undefined;
  } catch (error) {
    if (error instanceof ApiError && error.problem.code === 'not-found') return error.problem.detail;
    throw error;
  }
}

/** For a list or a report that has nothing in it. */
export async function explainNone(session: Session, selection: Selection): Promise<void> {
  const flaw = await misspeltIn(session, selection);
  if (flaw) session.terminal.say(plain(flaw));
  await explainIfNoRole(session);
}

export async function select(session: Session, selection: Selection, expect?: number): Promise<Deployment[]> {
  const selected = await session.client.deployments(selection);
  const flaw = selected.length === 0 && (await misspeltIn(session, selection));
  if (flaw) throw new UsageError(flaw);
  if (expect === undefined || expect === selected.length) return selected;
  const names = listOf(selected.map(({ name }) => name));
  throw new Error(
    `This selects ${countOf(selected.length, 'deployment')} (${names}), not ${expect}. Nothing was changed.`,
  );
}
