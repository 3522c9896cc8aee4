// Has Microsoft's compiler turn Bicep into the JSON that Azure takes.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import * as z from 'zod';
import { LARGEST_TEMPLATE_BYTES } from '../model/template.ts';
import { InvalidFile } from './text.ts';

/** The compiler indents, so it prints far more than is sent. */
const LARGEST_OUTPUT_BYTES = 16 * LARGEST_TEMPLATE_BYTES;

const CompiledParameters = z.object({ parametersJson: z.string(), templateJson: z.string().nullish() });

export function compileTemplate(file: string, env?: NodeJS.ProcessEnv): unknown {
  return withoutStamps(compile('build', file, env));
}

export function compileParameters(
  file: string,
  env?: NodeJS.ProcessEnv,
): { template: unknown; parameters: unknown } {
  const { parametersJson, templateJson } = CompiledParameters.parse(
    JSON.parse(compile('build-params', file, env)),
  );
  return { template: templateJson && withoutStamps(templateJson), parameters: JSON.parse(parametersJson) };
}

/** Each module is stamped with the compiler's version, so an upgrade would make the same file look like another template. */
function withoutStamps(json: string): unknown {
  return JSON.parse(json, (key, value: unknown) => (key === '_generator' ? undefined : value));
}

function compile(command: 'build' | 'build-params', file: string, env?: NodeJS.ProcessEnv): string {
  const options = { env, encoding: 'utf8', maxBuffer: LARGEST_OUTPUT_BYTES } as const;
  const { error, status, stdout, stderr } = spawnSync(
    'bicep',
    [command, path.resolve(file), '--stdout'],
    options,
  );
  if (error && 'code' in error && error.code === 'ENOENT')
    throw new InvalidFile(
      `${file}: Bicep needs Microsoft's compiler, and there is no "bicep" on the PATH. The Azure CLI keeps its copy in ` +
        '~/.azure/bin. Or compile the file with "az bicep build", and name the JSON instead.',
    );
  if (error) throw new InvalidFile(`${file}: The Bicep compiler could not be run: ${error.message}`);
  if (status === 0) return stdout;
  const complaints = stderr.split(/\r?\n/).filter((line) => line && !line.includes(' : Warning '));
  throw new InvalidFile(`${file}: The file does not compile.\n${complaints.join('\n')}`);
}
