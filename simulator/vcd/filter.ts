// The filter language of queries.
import { uuidIn } from './links.ts';
import { badRequest } from './refusal.ts';
import { Href, type Value } from './xml.ts';

type Test<Row> = (row: Row) => boolean;
export type Field<Row> = (row: Row) => Value;

export function compare(a: Value, b: Value): number {
  const text = (value: Value) => (value instanceof Href ? value.path : String(value ?? '')).toLowerCase();
  if (typeof a === 'number') return a - Number(text(b));
  return text(a) < text(b) ? -1 : Number(text(a) > text(b));
}

/** Ignores case, and takes `*` for anything. An address equals any address or URN with the same id. */
function equals(actual: Value, wanted: string): boolean {
  if (actual instanceof Href) return uuidIn(actual.path) === uuidIn(wanted);
  const parts = wanted.split('*').map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return actual !== undefined && new RegExp(`^${parts.join('.*')}$`, 'is').test(String(actual));
}

const operators: Record<string, (actual: Value, wanted: string) => boolean> = {
  '==': equals,
  '!=': (actual, wanted) => !equals(actual, wanted),
  '=gt=': (actual, wanted) => compare(actual, wanted) > 0,
  '=ge=': (actual, wanted) => compare(actual, wanted) >= 0,
  '=lt=': (actual, wanted) => compare(actual, wanted) < 0,
  '=le=': (actual, wanted) => compare(actual, wanted) <= 0,
};

export function parseFilter<Row>(
  filter: string,
  fieldNamed: (name: string) => Field<Row>,
  decode: (value: string) => string,
): Test<Row> {
  let rest = filter;
  const invalid = () => badRequest(`Invalid filter expression "${filter}".`);
  function take(mark: string): boolean {
    const found = rest.startsWith(mark);
    if (found) rest = rest.slice(1);
    return found;
  }

  function series(separator: string, part: () => Test<Row>): Test<Row>[] {
    const tests = [part()];
    while (take(separator)) tests.push(part());
    return tests;
  }

  function anyOf(): Test<Row> {
    const tests = series(',', allOf);
    return (row) => tests.some((test) => test(row));
  }

  function allOf(): Test<Row> {
    const tests = series(';', term);
    return (row) => tests.every((test) => test(row));
  }

  function term(): Test<Row> {
    if (take('(')) {
      const group = anyOf();
      return take(')') ? group : invalid();
    }
    const [whole, name = '', operator = '', escaped = ''] =
      /^([^=!(),;]+)(==|!=|=\w\w=)((?:\\.|[^\\(),;])*)/s.exec(rest) ?? invalid();
    rest = rest.slice(whole.length);
    const [field, holds] = [fieldNamed(name), operators[operator] ?? invalid()];
    const value = decode(escaped.replace(/\\(.)/gs, '$1'));
    const wanted = name.startsWith('metadata') ? (/^[A-Z]+:(.*)$/s.exec(value)?.[1] ?? invalid()) : value;
    return (row) => holds(field(row), wanted);
  }

  const test = anyOf();
  return rest === '' ? test : invalid();
}
