import {
  type Document,
  isMap,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseAllDocuments,
  visit,
} from 'yaml';
import type * as z from 'zod';
import { type FieldError, messageOf, Refusal } from '../model/problem.ts';
import { formatPath, validate } from '../model/validate.ts';
import { checkAliases } from './aliases.ts';
import { InvalidFile, readText } from './text.ts';

/** Far past what validation allows, which gives the better message. */
const MOST_OPEN_BRACKETS = 500;

export interface SourceFile<Value> {
  value: Value;
  /** Puts the file's name and line on errors in its fields, whoever found them. */
  blame(errors: FieldError[]): InvalidFile;
  /** Checks what has been made of the value, with errors still on the file's lines. */
  refine<Schema extends z.ZodType>(schema: Schema, data: unknown): SourceFile<z.output<Schema>>;
}

/** Reads and checks a YAML or JSON file. `${env:NAME}` in a value is filled in from `env`, if given. */
export function readDocument<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  env?: NodeJS.ProcessEnv,
): SourceFile<z.output<Schema>> {
  const [first, second] = readDocuments(file, schema, env);
  if (second) throw second.blame([{ path: '', message: 'A second document starts here. Give each a file.' }]);
  return first;
}

/** Each document of a file, which has at least one. */
export function readDocuments<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  env?: NodeJS.ProcessEnv,
) {
  const lineCounter = new LineCounter();
  const at = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;
  const [first, ...rest] = parseAll(file, lineCounter, at).map((document) =>
    checkDocument(file, document, at, schema, env),
  );
  if (!first) throw new InvalidFile(`${file}: The file is empty.`);
  return [first, ...rest] as const;
}

function checkDocument<Schema extends z.ZodType>(
  file: string,
  document: Document,
  at: (offset: number) => string,
  schema: Schema,
  env?: NodeJS.ProcessEnv,
): SourceFile<z.output<Schema>> {
  if (env) fillInVariables(document, env, at);

  function blame(errors: FieldError[]): InvalidFile {
    const lines = errors
      .map((error) => ({
        ...error,
        offset: offsetOf(error.path, document.contents, []) ?? document.range?.[0] ?? 0,
      }))
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, path, message }) => `${at(offset)}: ${path ? `${path}: ` : ''}${message}`);
    return new InvalidFile(lines.join('\n'));
  }

  function refine<Next extends z.ZodType>(next: Next, data: unknown): SourceFile<z.output<Next>> {
    try {
      return { value: validate(next, data), blame, refine };
    } catch (error) {
      throw error instanceof Refusal ? blame(error.problem.errors ?? []) : error;
    }
  }
  return refine(schema, valueOf(file, document));
}

function valueOf(file: string, document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw new InvalidFile(`${file}: ${messageOf(error)}`);
  }
}

function parseAll(file: string, lineCounter: LineCounter, at: (offset: number) => string): Document[] {
  const text = readText(file).replaceAll(/\r\n?/g, '\n');
  checkBrackets(file, text);
  // Pretty errors would quote the line, which may hold a password.
  const documents = [
    ...parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false }),
  ];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error?.code === 'RESOURCE_EXHAUSTION')
    throw new InvalidFile(`${at(error.pos[0])}: The file nests too deeply.`);
  if (error) throw new InvalidFile(`${at(error.pos[0])}: ${error.message}.${likelyCause(text)}`);
  checkAliases(documents, at);
  for (const document of documents) checkKeysAreUnique(document, at);

  return documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
}

/** The parser reads to the end before it says so, which takes seconds on a file of nothing but brackets. */
function checkBrackets(file: string, text: string): void {
  let [depth, line] = [0, 1];
  for (const token of new Lexer().lex(text)) {
    line += token.split('\n').length - 1;
    if (token === ']' || token === '}') depth--;
    if ((token === '[' || token === '{') && ++depth > MOST_OPEN_BRACKETS)
      throw new InvalidFile(`${file}:${line}: The file nests too deeply.`);
  }
}

/** The parser's own check compares every pair of keys, which takes minutes on a long file of the wrong kind. */
function checkKeysAreUnique(document: Document, at: (offset: number) => string): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        // A merge key is a symbol, and may come twice.
        if (!isScalar(key) || typeof key.value === 'symbol') continue;
        if (seen.has(String(key.value)))
          throw new InvalidFile(
            `${at(key.range?.[0] ?? 0)}: This field is given twice. Each must be unique.`,
          );
        seen.add(String(key.value));
      }
    },
  });
}

/** Text that was copied from a web page brings these along, and neither shows in the parser's message. */
function likelyCause(text: string): string {
  if (/^```/m.test(text)) return ' Take out the lines of backticks.';
  return text.includes('\u00a0') ? ' The file has non-breaking spaces. Replace them with plain ones.' : '';
}

/** Works on parsed values, so that a variable's text can never change the file's structure. */
function fillInVariables(document: Document, env: NodeJS.ProcessEnv, at: (offset: number) => string): void {
  visit(document, {
    Scalar(role, node, ancestors) {
      if (role === 'key' || typeof node.value !== 'string') return;
      const refuse = (why: string) => new InvalidFile(`${at(node.range?.[0] ?? 0)}: ${why}`);
      const field = ancestors.at(-1);
      const isName = isPair(field) && String(field.key) === 'name';
      const written = node.value;
      node.value = written.replaceAll(
        /([-_.]?)\$\{env:(\w+)\}/g,
        (whole, separator: string, name: string) => {
          const value = env[name];
          if (value === undefined) throw refuse(`The environment variable ${name} is not set.`);
          // A pipeline gives an empty text for what it does not have, and all such runs would share the name pr-.
          const isPart = separator || ['-', '_', '.'].some((mark) => written.startsWith(whole + mark));
          if (isName && isPart && !value)
            throw refuse(`The environment variable ${name} is empty, so this name is incomplete.`);
          return separator + value;
        },
      );
    },
  });
}

/** Where a field starts or, if it is missing, the nearest field around it. */
function offsetOf(wanted: string, node: unknown, path: (string | number)[]): number | undefined {
  for (const { key, offset, value } of childrenOf(node)) {
    const here = formatPath([...path, key]);
    if (wanted === here) return offset;
    if (wanted.startsWith(`${here}.`) || wanted.startsWith(`${here}[`)) {
      return offsetOf(wanted, value, [...path, key]) ?? offset;
    }
  }
  return undefined;
}

function childrenOf(node: unknown): { key: string | number; offset?: number; value: unknown }[] {
  const startOf = (child: unknown) => (child as { range?: number[] } | null)?.range?.[0];
  if (isSeq(node)) return node.items.map((value, key) => ({ key, offset: startOf(value), value }));
  if (!isMap(node)) return [];
  return node.items.map(({ key, value }) => ({ key: String(key), offset: startOf(key), value }));
}
