// The reference pages and JSON Schemas that are made from the code. `npm run docs` writes them, and a test keeps them current.
import * as z from 'zod';
import { ActionRequest } from '../model/actions.ts';
import { ConfigFile } from '../model/config.ts';
import { Problem, problemStatuses } from '../model/problem.ts';
import { DeploymentFile } from '../model/spec.ts';
import { TemplateSpec } from '../model/template.ts';
import { commandsPage } from './commands.ts';
import { code, notesFile, page, readNotes, table } from './markdown.ts';
import { describeSettings } from './settings.ts';

const ON_EVERY_ACTION = ['action', 'reason', 'after', 'planId'];

/** The command line reads a template's files before the API sees it. */
const AsOnDisk = z.strictObject({
  ...DeploymentFile.shape,
  template: TemplateSpec.partial()
    .extend({ file: z.string().optional(), parametersFile: z.string().optional() })
    .optional(),
});

function actionsPage(): string {
  const shapes = ActionRequest.options.map(({ shape }) => shape);
  const names = z.enum(shapes.map(({ action }) => action.value));
  const { intro, actions } = readNotes(
    'actions',
    z.strictObject({ intro: z.string(), actions: z.record(names, z.string()) }),
  );
  const rows = shapes.map((shape) => {
    const fields = Object.entries<z.ZodType>(shape)
      .filter(([field]) => !ON_EVERY_ACTION.includes(field))
      .map(([field, schema]) =>
        z.safeParse(schema, undefined).success ? code(field) : `**${code(field)}**`,
      );
    return [code(shape.action.value), fields.join(', '), actions[shape.action.value]];
  });
  return page(
    'Actions',
    `the code and ${notesFile('actions')}`,
    intro,
    table(['Action', 'Fields', 'What it does'], rows),
  );
}

function errorsPage(): string {
  const names = Problem.shape.code;
  const { intro, codes } = readNotes(
    'errors',
    z.strictObject({ intro: z.string(), codes: z.record(names, z.string()) }),
  );
  const rows = names.options.map((name) => [code(name), String(problemStatuses[name]), codes[name]]);
  return page(
    'Error codes',
    `the code and ${notesFile('errors')}`,
    intro,
    table(['Code', 'HTTP status', 'Meaning'], rows),
  );
}

/** The text of each, by its path. */
export function generatedFiles(): Record<string, string> {
  const files = [
    ['configuration', ConfigFile, 'schemas/configuration.schema.json'],
    ['deployment-file', AsOnDisk, 'schemas/deployment.schema.json'],
  ] as const;
  const described = files.flatMap(([name, root, schemaFile]) => {
    const { page: text, schema } = describeSettings(name, root, schemaFile);
    return [[`docs/reference/${name}.md`, text] as const, [schemaFile, schema] as const];
  });
  return {
    ...Object.fromEntries(described),
    'docs/reference/commands.md': commandsPage(),
    'docs/reference/actions.md': actionsPage(),
    'docs/reference/errors.md': errorsPage(),
  };
}
