// The IaaS API's `$filter`: eq, ne, and, or, brackets, and either wildcards or three functions.
import { refuse } from '../protocol.ts';
import type { Json } from '../records.ts';

type Test = (item: Json) => boolean;

/** Projects and deployments match part of a name with functions, and everything else with `*`. */
export type Dialect = 'wildcards' | 'functions';

export function parseFilter(filter: string, dialect: Dialect): Test {
  const tokens: string[] = filter.match(/'(?:[^']|'')*'|[^\s(),']+|\S/g) ?? [];
  const invalid = () => refuse(400, `Invalid $filter: ${filter}`);
  const next = () => tokens.shift() ?? invalid();
  const skip = (token: string) => tokens[0] === token && tokens.shift() !== undefined;
  const expect = (token: string) => skip(token) || invalid();
  const text = (token: string) => /^'(.*)'$/s.exec(token)?.[1]?.replaceAll("''", "'") ?? invalid();

  function anyOf(): Test {
    const tests = [allOf()];
    while (skip('or')) tests.push(allOf());
    return (item) => tests.some((test) => test(item));
  }

  function allOf(): Test {
    const tests = [term()];
    while (skip('and')) tests.push(term());
    return (item) => tests.every((test) => test(item));
  }

  function term(): Test {
    if (skip('(')) {
      const test = anyOf();
      expect(')');
      return test;
    }
    const word = next();
    return dialect === 'functions' && skip('(') ? call(word) : comparison(word);
  }

  function call(name: string): Test {
    const first = next();
    expect(',');
    const second = next();
    expect(')');
    if (name === 'substringof') return matching(second, `.*${escaped(text(first))}.*`);
    if (name === 'startswith') return matching(first, `${escaped(text(second))}.*`);
    return name === 'endswith' ? matching(first, `.*${escaped(text(second))}`) : invalid();
  }

  function comparison(path: string): Test {
    const operator = next();
    const value = text(next());
    const parts = dialect === 'wildcards' ? value.split('*') : [value];
    const equals = matching(path, parts.map(escaped).join('.*'));
    if (operator === 'ne') return (item) => !equals(item);
    return operator === 'eq' ? equals : invalid();
  }

  const test = anyOf();
  return tokens.length === 0 ? test : invalid();
}

const escaped = (text: string) => text.replace(/[^\w\s]/g, '\\$&');

function matching(path: string, pattern: string): Test {
  const whole = new RegExp(`^${pattern}$`, 's');
  const steps = path.split('.');
  return (item) => valuesAt(item, steps).some((value) => whole.test(String(value)));
}

/** So a key with a dot in it finds nothing, and a tag's key and value may each match a different tag. */
function valuesAt(value: unknown, [step, ...rest]: string[]): unknown[] {
  if (value === undefined) return [];
  if (step === undefined) return [value];
  if (Array.isArray(value) && step === 'item') return value.flatMap((item) => valuesAt(item, rest));
  return valuesAt((value as Json)[step], rest);
}
