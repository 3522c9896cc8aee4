// The part of OData's $filter that the catalog service documents.
import { refuse } from './protocol.ts';

export type Scalar = string | number | boolean | null | undefined;
/** What an item can be filtered and sorted by. These paths are not the names in its JSON. */
export type Fields = Record<string, Scalar>;
type Term = (fields: Fields) => Scalar;

const comparisons: Record<string, (a: Scalar, b: Scalar) => boolean> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  gt: (a, b) => compare(a, b) > 0,
  ge: (a, b) => compare(a, b) >= 0,
  lt: (a, b) => compare(a, b) < 0,
  le: (a, b) => compare(a, b) <= 0,
};

const functions: Record<string, (a: string, b: string) => Scalar> = {
  startswith: (text, start) => text.startsWith(start),
  endswith: (text, end) => text.endsWith(end),
  substringof: (part, text) => text.includes(part),
  tolower: (text) => text.toLowerCase(),
  toupper: (text) => text.toUpperCase(),
  length: (text) => text.length,
};

export function compare(a: Scalar, b: Scalar): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : String(a).localeCompare(String(b));
}

export function fieldOf(fields: Fields, path: string): Scalar {
  return Object.hasOwn(fields, path) ? fields[path] : refuse(400, `Unknown property in the query: ${path}.`);
}

export function parseFilter(text: string): Term {
  const tokens: string[] = text.match(/'(?:[^']|'')*'|[\w/.-]+|\S/g) ?? [];
  const invalid = () => refuse(400, `Invalid $filter: ${text}`);
  const take = (token: string) => tokens[0] === token && tokens.shift() !== undefined;
  const entryIn = <Entry>(table: Record<string, Entry>, key = '') =>
    Object.hasOwn(table, key) ? table[key] : undefined;

  function joined(word: 'and' | 'or', part: () => Term): Term {
    const first = part();
    if (!take(word)) return first;
    const rest = joined(word, part);
    return (fields) =>
      word === 'and' ? !!first(fields) && !!rest(fields) : !!first(fields) || !!rest(fields);
  }
  const expression = (): Term => joined('or', () => joined('and', comparison));

  function comparison(): Term {
    if (take('not')) {
      const negated = comparison();
      return (fields) => !negated(fields);
    }
    const left = operand();
    const holds = entryIn(comparisons, tokens[0]);
    if (!holds) return left;
    tokens.shift();
    const right = operand();
    return (fields) => holds(left(fields), right(fields));
  }

  function bracketed(): Term[] {
    const terms = [expression()];
    while (take(',')) terms.push(expression());
    return take(')') ? terms : invalid();
  }

  function operand(): Term {
    if (take('(')) return bracketed()[0] ?? invalid();
    const token = tokens.shift() ?? invalid();
    if (/^'.*'$/s.test(token)) return () => token.slice(1, -1).replaceAll("''", "'");
    if (/^\d+$/.test(token)) return () => Number(token);
    if (!take('(')) return (fields) => fieldOf(fields, token);
    const [apply, [a, b]] = [entryIn(functions, token) ?? invalid(), bracketed()];
    return (fields) => apply(String(a?.(fields)), String(b?.(fields)));
  }

  const term = expression();
  return tokens.length === 0 ? term : invalid();
}
