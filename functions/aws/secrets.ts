import { GetSecretValueCommand, type SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { messageOf, Refusal } from '../../model/problem.ts';
import type { ReadCredentials } from '../lifecycle/ports/infrastructure.ts';

const lastingErrors = [
  'ResourceNotFoundException',
  'AccessDeniedException',
  'DecryptionFailure',
  'InvalidRequestException',
  'CredentialsProviderError',
];

export function secretsManagerCredentials(client: SecretsManagerClient): ReadCredentials {
  return async ({ secret }) => {
    const { SecretString = '' } = await client
      .send(new GetSecretValueCommand({ SecretId: secret }))
      .catch((error: unknown) => {
        if (!lastingErrors.includes((error as Error).name)) throw error;
        throw new Refusal(
          'endpoint-misconfigured',
          `The secret ${secret ?? ''} cannot be read: ${messageOf(error)}`,
        );
      });
    try {
      return JSON.parse(SecretString) as unknown;
    } catch {
      // The parser's own message would quote the secret.
      throw new Refusal('endpoint-misconfigured', `The secret ${secret ?? ''} must hold a JSON object.`);
    }
  };
}
