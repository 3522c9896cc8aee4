import { SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { STSClient } from '@aws-sdk/client-sts';
import { readText } from '../files/text.ts';
import { federatedCredentials } from '../functions/aws/identity-token.ts';
import { secretsManagerCredentials } from '../functions/aws/secrets.ts';
import type { ReadCredentials } from '../functions/lifecycle/ports/infrastructure.ts';
import { parse } from 'yaml';
import { messageOf, Refusal } from '../model/problem.ts';

/** A file or a variable holds the same JSON that a secret would, or its YAML. */
export const readLocalCredentials: ReadCredentials = async (source) => {
  const { file, env = '' } = source;
  if (source.federated) return federatedCredentials(new STSClient(), source.federated);
  if (source.secret) return secretsManagerCredentials(new SecretsManagerClient())(source);

  const text = file ? readFile(file) : process.env[env];
  if (text === undefined)
    throw new Refusal('endpoint-misconfigured', `The environment variable ${env} is not set.`);
  try {
    // With this schema every value stays text, so that a password such as 007 keeps its zeros.
    return parse(text, { schema: 'failsafe', logLevel: 'error' }) as unknown;
  } catch {
    throw new Refusal(
      'endpoint-misconfigured',
      `The credentials in ${file ?? env} are neither JSON nor YAML.`,
    );
  }
};

function readFile(file: string): string {
  try {
    return readText(file);
  } catch (error) {
    throw new Refusal('endpoint-misconfigured', `The credentials cannot be read. ${messageOf(error)}`);
  }
}
