// The few of DynamoDB's expressions that Tenure writes. Any other is refused, so that none is misread.
import { ServiceError } from '../aws-front.ts';
import type { Row } from './keys.ts';

const unsupported = (expression: string) =>
  new ServiceError('ValidationException', `The embedded table cannot work out "${expression}".`);

/** Takes `attribute_not_exists(name)` and `name = :value`, joined by OR. */
export function holds(condition: string, values: Row, item: Row = {}): boolean {
  const results = condition.split(' OR ').map((clause) => {
    const [, absent] = /^attribute_not_exists\((\w+)\)$/.exec(clause) ?? [];
    if (absent) return !item[absent];
    const [, name = '', placeholder = ''] = /^(\w+) = (:\w+)$/.exec(clause) ?? [];
    if (!values[placeholder]) throw unsupported(condition);
    return JSON.stringify(item[name]) === JSON.stringify(values[placeholder]);
  });
  return results.includes(true);
}

export interface KeyCondition {
  pk: string;
  below?: string;
  above?: string;
}

/** Takes `pk = :value`, and after it `AND sk < :value` or `AND sk > :value`. */
export function keyCondition(
  expression: string,
  names: { pk: string; sk: string },
  values: Row,
): KeyCondition {
  const form = new RegExp(`^${names.pk} = (:\\w+)(?: AND ${names.sk} ([<>]) (:\\w+))?$`);
  const [, partition = '', comparison, bound = ''] = form.exec(expression) ?? [];
  const [pk, sk] = [values[partition]?.S, values[bound]?.S];
  if (!pk || (comparison && !sk)) throw unsupported(expression);
  return comparison === '<' ? { pk, below: sk } : { pk, above: sk };
}
