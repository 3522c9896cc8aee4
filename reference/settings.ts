// A file's page and its JSON Schema. The schema gives the settings, their types and their defaults, and the notes their meaning.
import * as z from 'zod';
import { code, notesFile, page, readNotes, table } from './markdown.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const Notes = z.strictObject({
  title: z.string(),
  intro: z.string(),
  /** A setting whose path matches one of these patterns means the same as the one at the replaced path. */
  sameAs: z.record(z.string(), z.string()).default({}),
  sections: z.array(
    z.strictObject({
      title: z.string(),
      under: z.string().default(''),
      fields: z.record(z.string(), z.string()),
    }),
  ),
});

const isSchema = (value: unknown): value is JsonSchema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const formsOf = (schema: JsonSchema): JsonSchema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(formsOf) ?? [schema];

function jsonSchemaOf(root: z.ZodType): JsonSchema {
  const schema = z.toJSONSchema(root, {
    io: 'input',
    // It is the newest draft that all the usual editors read.
    target: 'draft-7',
    override({ zodSchema, jsonSchema }) {
      // zod leaves out the default of a value that it transforms.
      const { def } = zodSchema._zod;
      if (def.type === 'default') jsonSchema.default = def.defaultValue;
    },
  });
  return JSON.parse(JSON.stringify(schema), (_, value: unknown) => {
    if (!isSchema(value) || !isSchema(value.alsoWrittenAs)) return value;
    const { alsoWrittenAs, ...usual } = value;
    return { anyOf: [usual, alsoWrittenAs] };
  }) as JsonSchema;
}

/** Every setting with its path, such as `machines[].name`. One that several forms have comes once for each. */
function* settingsIn(schema: JsonSchema, path = ''): Generator<[string, JsonSchema]> {
  for (const { items, additionalProperties, properties = {} } of formsOf(schema)) {
    if (isSchema(items)) yield* settingsIn(items, `${path}[]`);
    if (isSchema(additionalProperties)) yield* settingsIn(additionalProperties, `${path}.*`);
    for (const [name, setting] of Object.entries(properties)) {
      if (!isSchema(setting)) continue;
      const own = path ? `${path}.${name}` : name;
      yield [own, setting];
      yield* settingsIn(setting, own);
    }
  }
}

const typeWords: Record<string, string> = {
  string: 'text',

  array: 'list',
  object: 'map',
};

function typeOf(settings: JsonSchema[]): string {
  const forms = settings.flatMap(formsOf);
  const choices = forms.flatMap((form) => form.enum ?? form.const ?? []).map((value) => code(String(value)));
  const others = forms.flatMap(({ type, ...form }) =>
    typeof type === 'string' && type !== 'null' && !form.enum && !form.const ? (typeWords[type] ?? type) : [],
  );
  return [...new Set([...choices, ...others])].join(', ');
}

function defaultOf(settings: JsonSchema[]): string {
  // One that only some forms have is for the note to explain.
  const value = settings.every((setting) => setting.default !== undefined) ? settings[0]?.default : undefined;
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? {});
  return ['{}', '[]'].includes(text) ? '' : code(text.replaceAll('"', '').replaceAll(',', ', '));
}

const withoutLinks = (text: string) => text.replace(/\[([^\]]+)\]\([^)]+\)/g, '$1');

/** It throws unless every setting has a note, and every note a setting. */
export function describeSettings(name: string, root: z.ZodType, schemaFile: string) {
  const { title, intro, sameAs, sections } = readNotes(name, Notes);
  const notes = new Map(
    sections.flatMap(({ under, fields }) =>
      Object.entries(fields).map(([field, note]) => [under + field, note]),
    ),
  );
  const schema = jsonSchemaOf(root);
  const settings = [...settingsIn(schema)];
  for (const [path, setting] of settings) {
    const same = Object.entries(sameAs).reduce(
      (next, [from, to]) => next.replace(new RegExp(from), to),
      path,
    );
    const note = notes.get(path) ?? notes.get(same);
    if (!note) throw new Error(`${notesFile(name)} does not say what ${path} means.`);
    setting.description = withoutLinks(note);
  }

  const tables = sections.map(({ title: heading, under, fields }) => {
    const rows = Object.entries(fields).map(([field, note]) => {
      const found = settings.filter(([path]) => path === under + field).map(([, setting]) => setting);
      if (found.length === 0)
        throw new Error(`${notesFile(name)} has ${under}${field}, which is no setting.`);
      return [code(field), typeOf(found), defaultOf(found), note];
    });
    const where = under && `These go under ${code(under.replace(/\.$/, '').replaceAll('*', 'NAME'))}.\n\n`;
    return `## ${heading}\n\n${where}${table(['Setting', 'Takes', 'Default', 'Meaning'], rows)}`;
  });
  const editors = `An editor completes and checks the file if it knows [its JSON Schema](../../${schemaFile}). For YAML, begin the file with the line
\`# yaml-language-server: $schema=PATH/${schemaFile}\`, where \`PATH\` is your checkout or \`node_modules/tenure\`.`;
  return {
    page: page(title, `the code and ${notesFile(name)}`, intro, editors, ...tables),
    schema: `${JSON.stringify({ title, ...schema }, null, 2)}\n`,
  };
}
