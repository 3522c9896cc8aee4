import { X509Certificate } from 'node:crypto';
import path from 'node:path';
import { type Config, ConfigFile, type Endpoint } from '../model/config.ts';
import { messageOf } from '../model/problem.ts';
import { readDocument, type SourceFile } from './document.ts';
import { readText } from './text.ts';

/** Reads `tenure.yaml`. The paths in it are relative to the file. */
export function readConfig(file: string): SourceFile<Config> {
  const source = readDocument(file, ConfigFile);
  const beside = (relative: string) => path.resolve(path.dirname(file), relative);

  function readAuthority(endpoint: string, caFile: string): string {
    try {
      const pem = readText(beside(caFile));
      new X509Certificate(pem);
      return pem;
    } catch (error) {
      const message = `Must be a certificate in PEM format (${messageOf(error)})`;
      throw source.blame([{ path: `endpoints.${endpoint}.caFile`, message }]);
    }
  }

  const endpoints = Object.entries(source.value.endpoints).map(
    ([name, { caFile, credentials, ...settings }]): Endpoint => ({
      ...settings,
      name,
      credentials: credentials.file ? { file: beside(credentials.file) } : credentials,
      ...(caFile && { ca: readAuthority(name, caFile) }),
    }),
  );
  return { ...source, value: { ...source.value, endpoints } };
}
