import type { Inputs } from '../model/fields.ts';
import { parseTemplateJson } from '../model/template-json.ts';
import { LARGEST_TEMPLATE_BYTES, ParametersFile } from '../model/template.ts';
import { compileParameters, compileTemplate } from './bicep.ts';
import { InvalidFile, readText } from './text.ts';

export function readTemplateJson(file: string): unknown {
  const { value, flaw, line } = parseTemplateJson(readText(file, LARGEST_TEMPLATE_BYTES));
  if (flaw) throw new InvalidFile(`${file}${line ? `:${line}` : ''}: ${flaw}`);
  return value;
}

const isBicepParameters = (file: string) => /\.bicepparam$/i.test(file);

/** A `.bicepparam` file names its template, so it gives both. */
export function readTemplate(
  file: string,
  env?: NodeJS.ProcessEnv,
): { content: unknown; parameters?: Inputs } {
  if (/\.bicep$/i.test(file)) return { content: compileTemplate(file, env) };
  if (!isBicepParameters(file)) return { content: readTemplateJson(file) };
  const { template, parameters } = compileParameters(file, env);
  if (template) return { content: template, parameters: parametersIn(file, parameters) };
  throw new InvalidFile(
    `${file}: The "using" line must name a .bicep file, and not a template spec or none.`,
  );
}

export function readParameters(file: string, env?: NodeJS.ProcessEnv): Inputs {
  return parametersIn(
    file,
    isBicepParameters(file) ? compileParameters(file, env).parameters : readTemplateJson(file),
  );
}

function parametersIn(file: string, document: unknown): Inputs {
  const { data } = ParametersFile.safeParse(document);
  if (data) return data;
  throw new InvalidFile(`${file}: A parameters file has the form {"parameters": {"name": {"value": …}}}.`);
}
