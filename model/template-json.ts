import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';

/** Comments are matched too, so that a quote inside one starts no string. */
const commentOrString = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"[^"\\]*(?:\\[^]?[^"\\]*)*"?/g;

/** Reads JSON as Azure takes it: with comments, trailing commas, and strings that run over several lines. */
export function parseTemplateJson(source: string): { value?: unknown; flaw?: string; line?: number } {
  const text = source
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(commentOrString, (token) => (token.startsWith('"') ? onOneLine(token) : token));
  if (!/\S/.test(text)) return { flaw: 'The file is empty.' };
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch {
    return { flaw: 'The JSON nests too deeply.' };
  }
  const [error] = errors;
  if (!error) return { value };

  const line = text.slice(0, error.offset).split('\n').length;
  const flaw = printParseErrorCode(error.error).replaceAll(/\B[A-Z]/g, ' $&');
  return { flaw: `This is not valid JSON: ${flaw.toLowerCase()}.`, line };
}

/** The line breaks move to after the string, so that a later error is still reported on its own line. */
function onOneLine(string: string): string {
  return string.replaceAll('\n', '\\n').replaceAll('\t', '\\t') + string.replaceAll(/[^\n]+/g, '');
}
