// The grammar of what stands between square brackets in a template.
import { invalidTemplate } from '../refusal.ts';

export type Expression =
  | { kind: 'literal'; value: string | number }
  | { kind: 'call'; name: string; operands: Expression[] }
  | { kind: 'member'; of: Expression; key: Expression };

export function isExpression(text: string): boolean {
  return text.startsWith('[') && text.endsWith(']') && !text.startsWith('[[');
}

export function parseExpression(source: string): Expression {
  const tokens = source.slice(1, -1).match(/'[^']*(?:''[^']*)*'|-?\d+|[A-Za-z_$][\w$]*|\S/g) ?? [];
  let position = 0;
  const fail = () =>
    invalidTemplate(`Unable to parse language expression '${source.slice(1, -1).slice(0, 200)}'.`);
  const accept = (token: string) => tokens[position] === token && ++position > 0;

  function expect(token: string): void {
    if (!accept(token)) throw fail();
  }

  function identifier(): string {
    const token = tokens[position++] ?? '';
    if (/^[A-Za-z_$]/.test(token)) return token;
    throw fail();
  }

  function primary(): Expression {
    const token = tokens[position] ?? '';
    if (/^('[^]*'|-?\d+)$/.test(token)) {
      position++;
      return {
        kind: 'literal',
        value: token.startsWith("'") ? token.slice(1, -1).replaceAll("''", "'") : Number(token),
      };
    }
    let name = identifier();
    // A function that the template defines has a namespace.
    if (accept('.')) name += `.${identifier()}`;
    const operands: Expression[] = [];
    expect('(');
    while (!accept(')')) {
      if (operands.length > 0) expect(',');
      operands.push(expression());
    }
    return { kind: 'call', name, operands };
  }

  function expression(): Expression {
    let result = primary();
    for (;;) {
      if (accept('.')) {
        result = { kind: 'member', of: result, key: { kind: 'literal', value: identifier() } };
      } else if (accept('[')) {
        result = { kind: 'member', of: result, key: expression() };
        expect(']');
      } else {
        return result;
      }
    }
  }

  const parsed = expression();
  if (position < tokens.length) throw fail();
  return parsed;
}
