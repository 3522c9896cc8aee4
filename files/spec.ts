import path from 'node:path';
import * as z from 'zod';
import { Inputs } from '../model/fields.ts';
import { DeploymentSpec } from '../model/spec.ts';
import { ParametersFile } from '../model/template.ts';
import { readDocument, type SourceFile } from './document.ts';
import { readTemplateJson } from './template.ts';
import { InvalidFile } from './text.ts';

const FileName = z.string().min(1).optional();
const WithFiles = z.looseObject({
  template: z
    .looseObject({ file: FileName, parametersFile: FileName, parameters: Inputs.optional() })
    .optional(),
});

/** Reads a deployment file, and the template and parameters that it names. Their paths are relative to it. */
export function readSpec(file: string, env?: NodeJS.ProcessEnv): SourceFile<DeploymentSpec> {
  const source = readDocument(file, WithFiles, env);
  if (!source.value.template) return source.refine(DeploymentSpec, source.value);

  const beside = (name: string) => (path.isAbsolute(name) ? name : path.join(path.dirname(file), name));
  const { file: templateFile, parametersFile, ...template } = source.value.template;
  if ((templateFile === undefined) === (template.content === undefined))
    throw source.blame([{ path: 'template', message: 'Give either file or content.' }]);
  if (templateFile) template.content = readTemplateJson(beside(templateFile));
  if (parametersFile)
    template.parameters = overriding(readParameters(beside(parametersFile)), template.parameters);
  return source.refine(DeploymentSpec, { ...source.value, template });
}

function readParameters(file: string): Inputs {
  const { data } = ParametersFile.safeParse(readTemplateJson(file));
  if (data) return data;
  throw new InvalidFile(`${file}: A parameters file has the form {"parameters": {"name": {"value": …}}}.`);
}

/** Azure ignores the case of a parameter's name. */
function overriding(fromFile: Inputs, own: Inputs = {}): Inputs {
  const overridden = new Set(Object.keys(own).map((name) => name.toLowerCase()));
  const rest = Object.entries(fromFile).filter(([name]) => !overridden.has(name.toLowerCase()));
  return { ...Object.fromEntries(rest), ...own };
}
