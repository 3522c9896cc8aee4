import { X509Certificate } from 'node:crypto';
import path from 'node:path';
import { type Config, ConfigFile, credentialSources, type Endpoint } from '../model/config.ts';
import { messageOf } from '../model/problem.ts';
import { readDocument, type SourceFile } from './document.ts';
import { readText } from './text.ts';

/** Reads `tenure.yaml`. The paths in it are relative to the file. */
export function readConfig(file: string): SourceFile<Config> {
  const source = readDocument(file, ConfigFile);
  const beside = (relative: string) => path.resolve(path.dirname(file), relative);

  function readAuthority(owner: string, caFile: string): string {
    try {
      const pem = readText(beside(caFile));
      new X509Certificate(pem);
      return pem;
    } catch (error) {
      const message = `Must be a certificate in PEM format (${messageOf(error)})`;
      throw source.blame([{ path: `${owner}.caFile`, message }]);
    }
  }

  const endpoints = Object.entries(source.value.endpoints).map(
    ([name, { caFile, ...settings }]): Endpoint => ({
      ...settings,
      name,
      ...(caFile && { ca: readAuthority(`endpoints.${name}`, caFile) }),
    }),
  );
  const config: Config = { ...source.value, endpoints };
  if (config.oidc?.caFile) config.oidc.ca = readAuthority('oidc', config.oidc.caFile);
  for (const { source: credentials } of Object.values(credentialSources(config)).flat())
    if (credentials.file) credentials.file = beside(credentials.file);
  return { ...source, value: config };
}
