import { readConfig } from '../files/config.ts';
import { type Config, credentialSources } from '../model/config.ts';

/** Reads a configuration, and refuses what only `tenure local` could do with it. */
export function readDeployable(configFile: string): Config {
  const file = readConfig(configFile);
  const errors = Object.values(credentialSources(file.value))
    .flat()
    .filter(({ source }) => !source.secret && !source.federated)
    .map(({ path }) => ({
      path,
      message: 'On AWS this must be { secret: NAME }. Only tenure local reads env and file.',
    }));
  if (file.value.oidc?.issuer.startsWith('http:'))
    errors.push({
      path: 'oidc.issuer',
      message: 'On AWS this must be https, where API Gateway can reach it.',
    });
  if (errors.length > 0) throw file.blame(errors);
  return file.value;
}
