import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { Inputs } from '../model/fields.ts';
import { DeploymentFile, type DeploymentSpec } from '../model/spec.ts';
import { readDocument, readDocuments, type SourceFile } from './document.ts';
import { readParameters, readTemplate, readTemplateJson } from './template.ts';
import { InvalidFile } from './text.ts';
import { Offering } from '../model/offering.ts';

const FileName = z.string().min(1).optional();
const WithFiles = z.looseObject({
  template: z
    .looseObject({ file: FileName, parametersFile: FileName, parameters: Inputs.optional() })
    .optional(),
});

/** Templates, their parameters, schedules, offerings and the configuration may share a folder with deployment files. */
function isOfAnotherKind(file: string): boolean {
  const marks = ['$schema', 'contentVersion', 'endpoints', 'timeZone', 'spec'];
  // A deployment that misspells `endpoint`, or follows a schedule in one file, must not be passed over in silence.
  const ownMarks = ['endpoint', 'offering', 'machines', 'catalog', 'blueprint', 'template'];
  const documents = /\.json$/i.test(file)
    ? [readTemplateJson(file)]
    : readDocuments(file, z.unknown()).map(({ value }) => value);
  const fields = documents.flatMap((value) => Object.keys(z.looseObject({}).catch({}).parse(value)));
  return marks.some((mark) => fields.includes(mark)) && !ownMarks.some((mark) => fields.includes(mark));
}

/** Reads every deployment in some files and folders. No name may come twice. `mayBeEmpty` is said of the folders. */
export function readSpecs(
  paths: string[],
  env?: NodeJS.ProcessEnv,
  { mayBeEmpty = false } = {},
): SourceFile<DeploymentSpec>[] {
  const sources = paths
    .flatMap((given) =>
      statSync(given, { throwIfNoEntry: false })?.isDirectory() ? specFilesIn(given, mayBeEmpty) : [given],
    )
    .flatMap((file) => readDocuments(file, WithFiles, env).map((source) => withTemplate(file, source, env)));
  const names = new Set<string>();
  for (const source of sources) {
    const { name } = source.value;
    if (names.has(name.toLowerCase()))
      throw source.blame([{ path: 'name', message: `"${name}" is described twice.` }]);
    names.add(name.toLowerCase());
  }
  return sources;
}

export function readSpec(file: string, env?: NodeJS.ProcessEnv): SourceFile<DeploymentSpec> {
  return withTemplate(file, readDocument(file, WithFiles, env), env);
}

export function readOffering(file: string, env?: NodeJS.ProcessEnv): SourceFile<Offering> {
  const source = readDocument(file, z.looseObject({ spec: WithFiles }), env);
  const blame = (message: string) => source.blame([{ path: 'spec.template', message }]);
  return source.refine(Offering, {
    ...source.value,
    spec: withFilesRead(file, source.value.spec, blame, env),
  });
}

function specFilesIn(folder: string, mayBeEmpty: boolean): string[] {
  const files = readdirSync(folder)
    .filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name) && name !== 'bicepconfig.json')
    .sort()
    .map((name) => path.join(folder, name))
    .filter((file) => !isOfAnotherKind(file));
  if (files.length === 0 && !mayBeEmpty)
    throw new InvalidFile(`${folder}: The folder has no deployment files, in YAML or JSON.`);
  return files;
}

function withTemplate(
  file: string,
  source: SourceFile<z.output<typeof WithFiles>>,
  env?: NodeJS.ProcessEnv,
): SourceFile<DeploymentSpec> {
  const blame = (message: string) => source.blame([{ path: 'template', message }]);
  return source.refine(DeploymentFile, withFilesRead(file, source.value, blame, env));
}

/** Reads the template and the parameters that a spec names. Their paths are relative to its file. */
function withFilesRead(
  file: string,
  spec: z.output<typeof WithFiles>,
  blame: (message: string) => InvalidFile,
  env?: NodeJS.ProcessEnv,
): object {
  if (!spec.template) return spec;

  const beside = (name: string) => (path.isAbsolute(name) ? name : path.join(path.dirname(file), name));
  const { file: templateFile, parametersFile, ...template } = spec.template;
  if ((templateFile === undefined) === (template.content === undefined))
    throw blame('Give either file or content.');
  if (parametersFile)
    template.parameters = overriding(readParameters(beside(parametersFile), env), template.parameters);
  if (templateFile) {
    const { content, parameters } = readTemplate(beside(templateFile), env);
    template.content = content;
    if (parameters) template.parameters = overriding(parameters, template.parameters);
  }
  return { ...spec, template };
}

/** Azure ignores the case of a parameter's name. */
function overriding(fromFile: Inputs, own: Inputs = {}): Inputs {
  const overridden = new Set(Object.keys(own).map((name) => name.toLowerCase()));
  const rest = Object.entries(fromFile).filter(([name]) => !overridden.has(name.toLowerCase()));
  return { ...Object.fromEntries(rest), ...own };
}
